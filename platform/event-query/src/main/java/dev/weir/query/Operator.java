package dev.weir.query;

/** The forms of an expression. */
enum Operator {
    SIGNAL,
    NOT,
    AND,
    OR,
    FOR,
    BEFORE,
    MEETS,
    OVERLAPS,
    DURING,
    STARTS,
    ENDS
}
