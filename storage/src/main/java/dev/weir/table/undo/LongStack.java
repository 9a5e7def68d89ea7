package dev.weir.table.undo;

import java.util.Arrays;

/** A growing list of longs. */
public final class LongStack {
    private static final int INITIAL = 16;
    private static final int KEPT = 1 << 12;

    private long[] values = new long[INITIAL];
    private int size;
    private final int kept;

    public LongStack() {
        this(KEPT);
    }

    /** When it is cleared, it keeps room for up to so many. */
    LongStack(int kept) {
        this.kept = kept;
    }

    public void push(long value) {
        if (size == values.length) {
            grow();
        }
        values[size++] = value;
    }

    private void grow() {
        values = Arrays.copyOf(values, size * 2);
    }

    public long pop() {
        return values[--size];
    }

    public long get(int position) {
        return values[position];
    }

    /** The values, of which the first {@link #size} count. */
    public long[] array() {
        return values;
    }

    public int size() {
        return size;
    }

    public long heapBytes() {
        return (long) values.length * Long.BYTES;
    }

    /** Drops everything, and lets go of the array if it grew large. */
    public void clear() {
        size = 0;
        if (values.length > kept) {
            values = new long[INITIAL];
        }
    }
}
