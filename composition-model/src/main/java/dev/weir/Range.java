package dev.weir;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A part of an ordered index, with a direction and a limit: {@code Range.from(10).below(20).descending().limit(3)}. */
public final class Range<I> {
    /** One end of a range. */
    public record Bound<I>(I value, boolean inclusive) {}

    private final @Nullable Bound<I> lower;
    private final @Nullable Bound<I> upper;
    private final boolean descending;
    private final int limit;

    private Range(@Nullable Bound<I> lower, @Nullable Bound<I> upper, boolean descending, int limit) {
        this.lower = lower;
        this.upper = upper;
        this.descending = descending;
        this.limit = limit;
    }

    public static <I> Range<I> all() {
        return new Range<>(null, null, false, Integer.MAX_VALUE);
    }

    /** This value and all above it. */
    public static <I> Range<I> from(I value) {
        return new Range<>(new Bound<>(value, true), null, false, Integer.MAX_VALUE);
    }

    /** All values above this one. */
    public static <I> Range<I> above(I value) {
        return new Range<>(new Bound<>(value, false), null, false, Integer.MAX_VALUE);
    }

    /** Ends the range with this value. */
    public Range<I> through(I value) {
        return new Range<>(lower, new Bound<>(value, true), descending, limit);
    }

    /** Ends the range just before this value. */
    public Range<I> below(I value) {
        return new Range<>(lower, new Bound<>(value, false), descending, limit);
    }

    /** Starts at the upper end. */
    public Range<I> descending() {
        return new Range<>(lower, upper, true, limit);
    }

    /** Stops after this many rows. */
    public Range<I> limit(int rows) {
        if (rows < 0) {
            throw new IllegalArgumentException("A limit cannot be negative: " + rows + ".");
        }
        return new Range<>(lower, upper, descending, rows);
    }

    public Optional<Bound<I>> lower() {
        return Optional.ofNullable(lower);
    }

    public Optional<Bound<I>> upper() {
        return Optional.ofNullable(upper);
    }

    public boolean isDescending() {
        return descending;
    }

    public int maxRows() {
        return limit;
    }
}
