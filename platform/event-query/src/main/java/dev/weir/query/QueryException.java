package dev.weir.query;

import dev.weir.WeirException;

/** A request that was refused, and changed nothing. A mistake in a query's text is shown under a caret. */
public final class QueryException extends WeirException {
    /** Why a request was refused. */
    public enum Reason {
        /** The text, or a value, is wrong or past a limit. */
        INVALID,
        /** The caller may not do that. */
        FORBIDDEN,
        /** There is no such provider, thing, service or query. */
        NOT_FOUND
    }

    private final Reason reason;
    private final int line;
    private final int column;

    QueryException(Reason reason, String message, int line, int column) {
        super(message);
        this.reason = reason;
        this.line = line;
        this.column = column;
    }

    static QueryException invalid(String message) {
        return new QueryException(Reason.INVALID, message, 0, 0);
    }

    static QueryException forbidden(String message) {
        return new QueryException(Reason.FORBIDDEN, message, 0, 0);
    }

    static QueryException notFound(String message) {
        return new QueryException(Reason.NOT_FOUND, message, 0, 0);
    }

    public Reason reason() {
        return reason;
    }

    /** The line of the query's text that is at fault, from 1; or 0 if none is. */
    public int line() {
        return line;
    }

    /** The column in that line, in code points from 1. */
    public int column() {
        return column;
    }
}
