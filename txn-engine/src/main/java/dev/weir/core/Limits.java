package dev.weir.core;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sizes past which input is refused. They keep every row of the core's own within what a table holds. */
public final class Limits {
    static final int VALUE_BYTES = 4 << 20;
    static final int UNIT_BYTES = 128 << 20;
    static final int BULK = 1_000_000;
    private static final int KEY_CHARS = 4096;
    private static final int HEADER_CHARS = 65_536;
    private static final Instant EARLIEST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private static final Duration LONGEST = Duration.ofDays(365_000);

    private Limits() {}

    public static String key(String what, @Nullable String key) {
        if (key == null) {
            throw new IllegalArgumentException(what + " is null.");
        }
        if (key.length() > KEY_CHARS) {
            throw new IllegalArgumentException(what + " has " + key.length() + " characters; the most is 4,096.");
        }
        return key;
    }

    static Map<String, String> headers(Map<String, String> headers) {
        long chars = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            chars += header.getKey().length() + header.getValue().length();
        }
        if (chars > HEADER_CHARS) {
            throw new IllegalArgumentException("A batch's headers have " + chars + " characters; the most is 65,536.");
        }
        return headers;
    }

    static int value(String name, int bytes) {
        if (bytes > VALUE_BYTES) {
            throw new IllegalArgumentException("A value for \"" + name + "\" takes " + bytes
                    + " bytes; the most is 4 MiB. Keep large data elsewhere and pass its name.");
        }
        return bytes;
    }

    public static long millis(Instant time) {
        if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
            throw new IllegalArgumentException("The time " + time + " is outside the years 0 to 9999.");
        }
        return time.toEpochMilli();
    }

    /** A duration of at least a millisecond. One of over a thousand years counts as that. */
    public static long millis(String what, Duration duration) {
        return positive(what + ", in milliseconds,", (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toMillis());
    }

    static long positive(String what, long value) {
        if (value < 1) {
            throw new IllegalArgumentException(what + " must be at least 1, not " + value + ".");
        }
        return value;
    }
}
