package dev.weir.core;

import org.jspecify.annotations.Nullable;

/**
 * A value that has been checked and copied, ready to start a composite or to be gathered.
 *
 * @param eventTime its own time, or {@link #UNTIMED}
 */
record Arrival(Object value, @Nullable String key, long eventTime, Terms terms, int bytes) {
    static final long UNTIMED = Long.MIN_VALUE;

    static Arrival plain(Object value, @Nullable String key, long eventTime) {
        return new Arrival(value, key, eventTime, Terms.PLAIN, 0);
    }
}
