package dev.weir.assistedliving;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * A stretch of abnormal glucose.
 *
 * @param end the time of the reading that closed it, or empty while it is open
 */
public record Episode(Kind kind, Instant start, Optional<Instant> end) {
    /** Which threshold was crossed. */
    public enum Kind {
        LOW,
        HIGH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Episode closedAt(Instant time) {
        return new Episode(kind, start, Optional.of(time));
    }
}
