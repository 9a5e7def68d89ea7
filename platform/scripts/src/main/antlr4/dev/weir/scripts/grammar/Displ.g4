// Any text has tokens, and any tokens whose brackets pair off have a tree. What the forms mean is the compiler's to judge.
grammar Displ;

script  : form* section* EOF ;
section : SECTION form* ;
form    : OPEN form* CLOSE | atom=(INTEGER | REAL | STRING | NAME) ;

OPEN        : '(' ;
CLOSE       : ')' ;
SECTION     : [a-zA-Z]+ ':' ;
INTEGER     : [+-]? DIGITS ;
REAL        : [+-]? (DIGITS '.' DIGITS? | '.'? DIGITS) ([eE] [+-]? DIGITS)? ;
STRING      : '"' CHARACTER* '"' ;
OPEN_STRING : '"' CHARACTER* ;
NAME        : ~[\p{White_Space}\uFEFF()";]+ ;
COMMENT     : ';' ~[\r\n]* -> skip ;
SPACE       : [\p{White_Space}\uFEFF]+ -> skip ;

fragment DIGITS    : [0-9]+ ;
fragment CHARACTER : ~["\\\r\n] | '\\' ~[\r\n] ;
