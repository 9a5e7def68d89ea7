package dev.weir.core;

import dev.weir.Refusal;
import dev.weir.graph.UnitNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Why something did not go as planned.
 *
 * @param trace the unit and the stack trace, if it was an exception
 */
record Trouble(String reason, boolean refused, @Nullable String trace) {
    private static final int MAX_CHARS = 16_000;

    static Trouble saying(String reason) {
        return new Trouble(reason, false, null);
    }

    static Trouble of(UnitNode unit, Throwable error) {
        if (error instanceof Refusal) {
            return new Trouble(cut(String.valueOf(error.getMessage())), true, null);
        }
        String where = "Unit \"" + unit + "\" failed: ";
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        return new Trouble(cut(where + error), false, cut(where + trace));
    }

    private static String cut(String text) {
        return text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
    }
}
