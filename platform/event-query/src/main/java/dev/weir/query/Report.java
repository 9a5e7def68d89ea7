package dev.weir.query;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a smart service says of its signal.
 *
 * @param time when it was so, to the millisecond; null for the event time of the batch that brings it
 */
public record Report(
        String thing,
        String service,
        boolean state,
        @Nullable Instant time) {
    public Report {
        requireNonNull(thing);
        requireNonNull(service);
    }

    public Report(String thing, String service, boolean state) {
        this(thing, service, state, null);
    }

    ServiceName key() {
        return new ServiceName(thing, service).folded();
    }
}
