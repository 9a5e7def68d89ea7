package dev.weir.table;

/** A few ints for each row, side by side so that they share a cache line. */
final class IntColumns {
    private final int width;
    private int[][] pages = new int[1][];

    IntColumns(int width) {
        this.width = width;
    }

    /** Makes room for a row, which must be done before it is read or set. A row never set holds zeros. */
    void reach(int row) {
        int page = row >>> Pages.SHIFT;
        if (page >= pages.length || pages[page] == null) {
            pages = Pages.reaching(pages, row);
            pages[page] = new int[Pages.ROWS * width];
        }
    }

    int get(int row, int column) {
        return pages[row >>> Pages.SHIFT][(row & Pages.MASK) * width + column];
    }

    void set(int row, int column, int value) {
        pages[row >>> Pages.SHIFT][(row & Pages.MASK) * width + column] = value;
    }

    /** Copies a row's ints to another, and zeroes them. */
    void move(int from, int to) {
        reach(from);
        reach(to);
        for (int column = 0; column < width; column++) {
            set(to, column, get(from, column));
            set(from, column, 0);
        }
    }

    void trim(int limit) {
        pages = Pages.trimmed(pages, limit);
    }
}
