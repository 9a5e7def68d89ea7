package dev.weir.gateway.devices;

import dev.weir.topology.TopologyException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives types to values that came as text. */
final class Cells {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})(?:[eE][-+]?\\d{1,3})?");
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d+");
    private static final Pattern CODE = Pattern.compile("[0+]\\d+");

    private Cells() {}

    static boolean isBare(String text) {
        return NUMBER.matcher(text).matches() || isTruth(text);
    }

    /** A number or a boolean that is the whole message. */
    static Object bare(String text) {
        if (isTruth(text)) {
            return Boolean.valueOf(text);
        }
        return number(text).orElseThrow(() -> new TopologyException("It is not a number that JSON can hold."));
    }

    /** Null if it is empty. A code, such as 007 or +4420, stays text. */
    static @Nullable Object typed(String cell, boolean decimalComma) {
        if (cell.isEmpty()) {
            return null;
        }
        if (isTruth(cell)) {
            return Boolean.valueOf(cell);
        }
        return CODE.matcher(cell).matches()
                ? cell
                : number(decimalComma ? cell.replace(',', '.') : cell).orElse(cell);
    }

    private static boolean isTruth(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }

    private static Optional<Object> number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            if (WHOLE.matcher(text).matches()) {
                return Optional.of(Long.parseLong(text));
            }
            double number = Double.parseDouble(text);
            return Double.isFinite(number) ? Optional.of(number) : Optional.empty();
        } catch (NumberFormatException tooLong) {
            return Optional.empty();
        }
    }
}
