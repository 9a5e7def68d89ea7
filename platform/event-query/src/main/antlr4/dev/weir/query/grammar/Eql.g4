// The event query language. One token of lookahead decides everything, so parsing takes linear time.
// Relations, units, "true" and "forever" are plain words: things may have those names, and a typo gets a suggestion.
grammar Eql;

options { caseInsensitive = true; }

query
    : SELECT handler = name
      FROM source (',' source)*
      WHEN disjunction
      (WITHIN window = duration)?
      (UNTIL life)?
      ';'? EOF
    ;

source      : thing = name (AS alias = name)? ;
life        : WORD | duration ;
disjunction : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation    : NOT negation | held ;
held        : primary (FOR duration)* ;

primary
    : '(' group = disjunction ')'
    | name ('.' service | '(' x = disjunction ',' y = disjunction ')')?
    ;

duration    : NUMBER unit = WORD? ;
name        : WORD | QUOTED ;
service     : WORD | QUOTED | SELECT | FROM | AS | WHEN | WITHIN | UNTIL | OR | AND | NOT | FOR ;

SELECT : 'select' ;
FROM   : 'from' ;
AS     : 'as' ;
WHEN   : 'when' ;
WITHIN : 'within' ;
UNTIL  : 'until' ;
OR     : 'or' ;
AND    : 'and' ;
NOT    : 'not' ;
FOR    : 'for' ;

NUMBER : [0-9]+ ('.' [0-9]+)? ;
WORD   : LETTER (LETTER | PART)* ;
QUOTED : '"' (~["\r\n] | '""')* '"' ;
SPACE  : [\p{White_Space}\uFEFF]+ -> skip ;
STRAY  : . ;

fragment LETTER options { caseInsensitive = false; } : [\p{L}_] ;
fragment PART options { caseInsensitive = false; } : [\p{N}\p{M}\-] ;
