package dev.weir.gateway.streams;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of a time that leave no doubt. */
public final class Times {
    public static final String SPELLINGS = "milliseconds since 1970, or a time such as 2026-03-01T09:30:00Z";

    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,15}");
    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999Z");
    private static final DateTimeFormatter YEAR_FIRST = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu[-][/]M[-][/]d[['T'][ ]H:mm[:ss]")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ][XXX][XX][X]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT)
            .withZone(ZoneOffset.UTC);

    private Times() {}

    /** A time with no offset is in UTC. */
    public static Optional<Instant> read(@Nullable Object value) {
        String text = String.valueOf(value).strip();
        try {
            Instant time = WHOLE.matcher(text).matches()
                    ? Instant.ofEpochMilli(Long.parseLong(text))
                    : YEAR_FIRST.parse(text, Instant::from);
            return time.isBefore(FIRST) || time.isAfter(LAST) ? Optional.empty() : Optional.of(time);
        } catch (DateTimeException unreadable) {
            return Optional.empty();
        }
    }
}
