package dev.weir.table;

import java.util.Arrays;

/** A growing list of longs. */
final class LongStack {
    private static final int INITIAL = 16;
    private static final int KEPT = 1 << 12;

    private long[] values = new long[INITIAL];
    private int size;
    private final int kept;

    LongStack() {
        this(KEPT);
    }

    /** When it is cleared, it keeps room for up to so many. */
    LongStack(int kept) {
        this.kept = kept;
    }

    void push(long value) {
        if (size == values.length) {
            grow();
        }
        values[size++] = value;
    }

    private void grow() {
        values = Arrays.copyOf(values, size * 2);
    }

    long pop() {
        return values[--size];
    }

    long get(int position) {
        return values[position];
    }

    /** The values, of which the first {@link #size} count. */
    long[] array() {
        return values;
    }

    int size() {
        return size;
    }

    long heapBytes() {
        return (long) values.length * Long.BYTES;
    }

    /** Drops everything, and lets go of the array if it grew large. */
    void clear() {
        size = 0;
        if (values.length > kept) {
            values = new long[INITIAL];
        }
    }
}
