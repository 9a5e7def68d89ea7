package dev.weir.store;

import java.time.Duration;

/**
 * How soon a store gives room back.
 *
 * @param generationBytes the size at which a log moves on to a new table
 * @param eraseDelay how long trimmed bytes may share a table with live ones; under load a later trim drops that table
 *     first, and nothing has to be copied
 */
record Housekeeping(long generationBytes, Duration eraseDelay) {
    static final Housekeeping DEFAULT = new Housekeeping(64 << 20, Duration.ofMinutes(1));
}
