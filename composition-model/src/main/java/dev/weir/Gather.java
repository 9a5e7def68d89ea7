package dev.weir;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a stream gathers tuples into batches, for each key apart. Tuples that wait for their batch are durable. */
public final class Gather {
    private static final int MAX_COUNT = 100_000;

    private final int count;
    private final @Nullable Duration wait;

    private Gather(int count, @Nullable Duration wait) {
        this.count = count;
        this.wait = wait;
    }

    /** A batch of this many tuples, at most 100,000. */
    public static Gather count(int tuples) {
        if (tuples < 1 || tuples > MAX_COUNT) {
            throw new IllegalArgumentException("A batch gathers from 1 to 100,000 tuples, not " + tuples + ".");
        }
        return new Gather(tuples, null);
    }

    /** A batch of all that came within this time of its first tuple, or of 100,000 if those come sooner. */
    public static Gather time(Duration wait) {
        return count(MAX_COUNT).orAfter(wait);
    }

    /** Closes a batch that is not full this long after its first tuple. */
    public Gather orAfter(Duration wait) {
        return new Gather(count, Durations.positive("The time to gather", wait));
    }

    public int maxTuples() {
        return count;
    }

    public Optional<Duration> maxWait() {
        return Optional.ofNullable(wait);
    }
}
