package dev.weir.checker;

import java.io.IOException;

/** The input is no history, or lies past a limit, so it has no verdict. The message starts with the line. */
public final class MalformedHistoryException extends IOException {
    private final int line;

    MalformedHistoryException(int line, String problem) {
        super("line " + line + ": " + problem);
        this.line = line;
    }

    /** The line at fault, counted from 1. */
    public int line() {
        return line;
    }
}
