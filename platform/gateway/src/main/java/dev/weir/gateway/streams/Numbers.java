package dev.weir.gateway.streams;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The two ways in which spreadsheets write numbers. A code with a leading zero or plus is no number in either. */
enum Numbers {
    POINT('.', ','),
    COMMA(',', '.');

    private static final int MAX_CHARS = 64;
    private static final Pattern WHOLE = Pattern.compile("-?\\d+");

    private final char decimal;
    private final Pattern spelling;
    private final Pattern grouping;

    Numbers(char decimal, char group) {
        this.decimal = decimal;
        String between = "[" + group + "'\u2019\u00a0\u202f]";
        grouping = Pattern.compile(between);
        spelling = Pattern.compile("[-\u2212]?(?:(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:" + between + "\\d{3})+)(?:[" + decimal
                + "]\\d+)?|[" + decimal + "]\\d+)(?:[eE][-+]?\\d{1,3})?");
    }

    /** The ways in which a cell is a number. */
    static Set<Numbers> fitting(String cell) {
        Set<Numbers> fitting = EnumSet.allOf(Numbers.class);
        fitting.removeIf(way -> !way.fits(cell));
        return fitting;
    }

    /** A number, unless it would lose digits as one. */
    Optional<Object> read(String cell) {
        if (!fits(cell)) {
            return Optional.empty();
        }
        String plain =
                grouping.matcher(cell).replaceAll("").replace(decimal, '.').replace('\u2212', '-');
        try {
            if (WHOLE.matcher(plain).matches()) {
                return Optional.of(Long.parseLong(plain));
            }
            double number = Double.parseDouble(plain);
            return Double.isFinite(number) ? Optional.of(number) : Optional.empty();
        } catch (NumberFormatException tooLong) {
            return Optional.empty();
        }
    }

    private boolean fits(String cell) {
        return cell.length() <= MAX_CHARS && spelling.matcher(cell).matches();
    }
}
