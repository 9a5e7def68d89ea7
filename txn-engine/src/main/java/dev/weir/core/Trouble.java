package dev.weir.core;

import dev.weir.Refusal;
import dev.weir.graph.UnitNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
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

    /** Why a composite did not complete: its trouble, or else what was shed. Null if it has neither. */
    static @Nullable Trouble orShed(@Nullable Trouble trouble, List<String> shed) {
        return trouble != null || shed.isEmpty()
                ? trouble
                : saying("Shed under overload: " + String.join(", ", shed) + ".");
    }

    static Trouble of(UnitNode unit, Throwable error) {
        if (error instanceof Refusal) {
            return new Trouble(words(error, Throwable::getMessage), true, null);
        }
        String where = "Unit \"" + unit + "\" failed: ";
        return new Trouble(where + words(error, Throwable::toString), false, where + words(error, Trouble::stackTrace));
    }

    /** An exception describes itself with the user's code, which may fail in its turn. */
    static String words(Throwable error, Function<Throwable, @Nullable String> description) {
        try {
            return cut(String.valueOf(description.apply(error)));
        } catch (Throwable speechless) {
            return error.getClass().getName();
        }
    }

    private static String stackTrace(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    private static String cut(String text) {
        return text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
    }
}
