package dev.weir.topology;

import java.time.Instant;

/**
 * Picks from a storage or a history: the last {@code count} entries whose times are from {@code from} through {@code
 * to}, in the order that they were stored.
 */
public record Query(Instant from, Instant to, int count) {
    /** The most entries that a query gives. */
    public static final int MAX_COUNT = 1_000_000;

    public static final Query ALL = new Query(Instant.MIN, Instant.MAX, MAX_COUNT);

    public Query {
        if (count < 0 || count > MAX_COUNT) {
            throw new TopologyException("A query's count is from 0 to 1,000,000, not " + count + ".");
        }
    }

    public Query between(Instant from, Instant to) {
        return new Query(from, to, count);
    }

    public Query last(int count) {
        return new Query(from, to, count);
    }
}
