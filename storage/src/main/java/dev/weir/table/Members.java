package dev.weir.table;

import dev.weir.table.undo.LongStack;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/**
 * The rows that a hash index has under one value: an array of ids, in pages so that growing copies little. A row keeps
 * its position until the next compaction. The gap that was left last is filled first, so an undo puts a row back where
 * it was.
 */
final class Members {
    private static final int PAGE_BITS = 10;
    private static final int PAGE = 1 << PAGE_BITS;
    private static final int OWN_BYTES = 88;

    final long group;
    int number;

    /** Whether it waits to be trimmed. */
    boolean listed;

    /** Ids are negative. A gap holds the position of the gap before it, plus one, as {@link #lastGap} does. */
    private long[][] pages = {new long[2]};

    private int capacity = 2;
    private int top;
    private int lastGap;
    private int size;

    Members(long group) {
        this.group = group;
    }

    int size() {
        return size;
    }

    /** Returns the row's position. */
    int add(long row) {
        int position;
        if (lastGap > 0) {
            position = lastGap - 1;
            lastGap = (int) get(position);
        } else {
            if (top == capacity) {
                grow();
            }
            position = top++;
        }
        set(position, row);
        size++;
        return position;
    }

    void remove(int position) {
        set(position, lastGap);
        lastGap = position + 1;
        size--;
    }

    void addTo(LongStack rows) {
        for (int position = 0; position < top; position++) {
            if (get(position) < 0) {
                rows.push(get(position));
            }
        }
    }

    boolean isSparse() {
        return size <= top / 2;
    }

    /** Moves the last rows into the gaps, and tells of each row's new position. */
    void compact(ObjIntConsumer<Long> moved) {
        for (int gap = 0, last = top - 1; last >= size; last--) {
            if (get(last) < 0) {
                while (get(gap) < 0) {
                    gap++;
                }
                set(gap, get(last));
                moved.accept(get(gap), gap);
            }
        }
        top = size;
        lastGap = 0;
        pages = Arrays.copyOf(pages, (size + PAGE - 1) >>> PAGE_BITS);
        capacity = size < PAGE ? size : pages.length * PAGE;
        pages[0] = Arrays.copyOf(pages[0], Math.min(PAGE, capacity));
    }

    long heapBytes() {
        return OWN_BYTES + (long) capacity * Long.BYTES;
    }

    private void grow() {
        if (capacity < PAGE) {
            capacity = Math.min(PAGE, 2 * capacity);
            pages[0] = Arrays.copyOf(pages[0], capacity);
            return;
        }
        int page = capacity >>> PAGE_BITS;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        pages[page] = new long[PAGE];
        capacity += PAGE;
    }

    private long get(int position) {
        return pages[position >>> PAGE_BITS][position & (PAGE - 1)];
    }

    private void set(int position, long value) {
        pages[position >>> PAGE_BITS][position & (PAGE - 1)] = value;
    }
}
