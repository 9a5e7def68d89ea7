package dev.weir.table;

import java.util.Arrays;

/** Whatever is kept for each row lies in pages of this many rows, so that growing never copies a whole table. */
final class Pages {
    static final int SHIFT = 9;
    static final int ROWS = 1 << SHIFT;
    static final int MASK = ROWS - 1;

    private Pages() {}

    /** The directory, or a longer copy, with a place for this row's page. */
    static <P> P[] reaching(P[] pages, int row) {
        int page = row >>> SHIFT;
        return page < pages.length ? pages : Arrays.copyOf(pages, Math.max(page + 1, pages.length * 2));
    }

    /** The directory, or a shorter copy if rows below the limit fill less than half of it. */
    static <P> P[] trimmed(P[] pages, int limit) {
        int kept = (limit >>> SHIFT) + 2;
        return pages.length > kept * 2 ? Arrays.copyOf(pages, kept) : pages;
    }
}
