package dev.weir.assistedliving;

import java.time.Instant;
import java.util.Optional;

/**
 * More than half an hour without a reading.
 *
 * @param start the time of the last reading before it
 * @param end the time of the next reading, or empty while none has come
 */
public record Silence(Instant start, Optional<Instant> end) {
    Silence endedAt(Instant time) {
        return new Silence(start, Optional.of(time));
    }
}
