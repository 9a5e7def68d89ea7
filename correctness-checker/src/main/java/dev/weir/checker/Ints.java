package dev.weir.checker;

import java.util.Arrays;

/**
 * A growing list of ints. It grows a page at a time, so a long one is never copied and needs no contiguous heap,
 * and its first page starts small, so a short one is cheap.
 */
final class Ints {
    /** Stands for "no such number" wherever numbers are indexes. */
    static final int NONE = -1;

    private static final int PAGE_BITS = 14;
    private static final int PAGE = 1 << PAGE_BITS;

    private int[][] pages = {new int[8]};
    private int capacity = 8;
    private int size;

    int size() {
        return size;
    }

    int get(int index) {
        return pages[index >>> PAGE_BITS][index & (PAGE - 1)];
    }

    void set(int index, int value) {
        pages[index >>> PAGE_BITS][index & (PAGE - 1)] = value;
    }

    void add(int value) {
        if (size == capacity) {
            grow();
        }
        set(size++, value);
    }

    int last() {
        return get(size - 1);
    }

    int removeLast() {
        return get(--size);
    }

    void clear() {
        size = 0;
    }

    /** In a range that is sorted, the index of the first value above the given one, or {@code to}. */
    int firstAbove(int value, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle) > value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    int[] toArray() {
        int[] values = new int[size];
        Arrays.setAll(values, this::get);
        return values;
    }

    private void grow() {
        if (capacity < PAGE) {
            capacity *= 2;
            pages[0] = Arrays.copyOf(pages[0], capacity);
            return;
        }
        int page = capacity >>> PAGE_BITS;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, page * 2);
        }
        pages[page] = new int[PAGE];
        capacity = Math.addExact(capacity, PAGE);
    }
}
