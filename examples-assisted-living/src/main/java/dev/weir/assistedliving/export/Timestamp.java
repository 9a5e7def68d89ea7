package dev.weir.assistedliving.export;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the cell that holds a time may mean. No {@code DateTimeFormatter} can say that, since each knows one spelling.
 *
 * @param dayFirst its meaning if days come first; the same as {@code monthFirst} if the spelling leaves no doubt
 * @param mayBeYearFirst whether it has a year of two digits, and is a date too if that is its first part
 * @param zoned whether it states an offset from UTC
 */
record Timestamp(@Nullable Instant dayFirst, @Nullable Instant monthFirst, boolean mayBeYearFirst, boolean zoned) {
    static final Timestamp UNREADABLE = new Timestamp(null, null, false, false);

    private static final int FIRST_YEAR = 1971;
    private static final int LAST_YEAR = 2199;
    private static final int CENTURY = 2000;

    private static final Pattern SPELLING = Pattern.compile("""
            (?<a>\\d{1,4}|[a-z]{3,9}) [-/.\\h]{1,2} (?<b>\\d{1,2}|[a-z]{3,9}) [-/.,\\h]{1,2} (?<c>\\d{1,4}) [t,.\\h]{1,3}
            (?<hour>\\d{1,2}) [:.] (?<minute>\\d\\d) (?:[:.] (?<second>\\d\\d) (?:[.,] (?<fraction>\\d{1,9}))?)?
            \\h? (?:(?<half>[ap]) \\.? \\h? m \\.?)?
            \\h? (?<offset>z|utc|gmt|[-+]\\d\\d(?::?\\d\\d)?)?
            """, Pattern.COMMENTS);

    static Timestamp parse(String cell) {
        Matcher parts = SPELLING.matcher(cell.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return UNREADABLE;
        }
        String a = parts.group("a");
        String b = parts.group("b");
        String c = parts.group("c");
        boolean zoned = parts.group("offset") != null;
        Instant yearFirst = instant(a, b, c, parts);
        if (a.length() == 4 && !isWord(a)) {
            return new Timestamp(yearFirst, yearFirst, false, zoned);
        }
        if (isWord(a) || isWord(b)) {
            Instant named = isWord(a) ? instant(c, a, b, parts) : instant(c, b, a, parts);
            return new Timestamp(named, named, false, zoned);
        }
        return new Timestamp(instant(c, b, a, parts), instant(c, a, b, parts), yearFirst != null, zoned);
    }

    @Nullable
    Instant in(DateOrder order) {
        return order == DateOrder.DAY_FIRST ? dayFirst : monthFirst;
    }

    boolean isReadable() {
        return dayFirst != null || monthFirst != null;
    }

    boolean fitsOnly(DateOrder order) {
        return in(order) != null && in(order.opposite()) == null;
    }

    private static @Nullable Instant instant(String year, String month, String day, Matcher clock) {
        if (isWord(year) || isWord(day)) {
            return null;
        }
        int fullYear = Integer.parseInt(year) + (year.length() == 2 ? CENTURY : 0);
        if (fullYear < FIRST_YEAR || fullYear > LAST_YEAR) {
            return null;
        }
        try {
            return LocalDate.of(fullYear, month(month), Integer.parseInt(day))
                    .atTime(time(clock))
                    .toInstant(offset(clock.group("offset")));
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    /** The number of a month, or 0 if there is none of that name. */
    private static int month(String month) {
        if (!isWord(month)) {
            return Integer.parseInt(month);
        }
        return Arrays.stream(Month.values())
                .filter(known -> known.name().toLowerCase(Locale.ROOT).startsWith(month))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static LocalTime time(Matcher clock) {
        int hour = Integer.parseInt(clock.group("hour"));
        String half = clock.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.equals("p") ? 12 : 0);
        }
        int second = Integer.parseInt(Objects.requireNonNullElse(clock.group("second"), "0"));
        String millis = (Objects.requireNonNullElse(clock.group("fraction"), "") + "000").substring(0, 3);
        return LocalTime.of(hour, Integer.parseInt(clock.group("minute")), second)
                .plus(Integer.parseInt(millis), ChronoUnit.MILLIS);
    }

    private static ZoneOffset offset(@Nullable String offset) {
        return offset == null || isWord(offset) ? ZoneOffset.UTC : ZoneOffset.of(offset);
    }

    private static boolean isWord(String part) {
        return Character.isLetter(part.charAt(0));
    }
}
