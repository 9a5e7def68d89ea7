package dev.weir.table;

import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * Copies a table to another place while it is in use. Like a checkpoint, the copy takes every change and a slice of the
 * other rows at each segment, and is whole after the last slice.
 */
final class TableMove {
    private static final int PIECE_BYTES = 256 << 10;

    /** A slice is so many times the changes before it. So the heap gains under half of the table's size meanwhile. */
    private static final int PACE = 3;

    final int code;
    final StoredTable from;
    final StoredTable to;

    private final StoredTable.Scan rest;
    private @Nullable MovableRows<?, ?> types;
    private long changedBytes;

    TableMove(int code, StoredTable from, StoredTable to) {
        this.code = code;
        this.from = from;
        this.to = to;
        rest = from.scan();
    }

    /** Hears of the rows of each run of any table. Others may grow too, and have to wait for this move. */
    void follow(StoredTable changed, ByteSource rows) {
        changedBytes += rows.remaining();
        if (changed == from) {
            to.replay(new RowRun(rows));
        }
    }

    /** Has the copy keep the indexes that the table has now, so that they need not be built at the end. */
    void indexAs(@Nullable MovableRows<?, ?> current) {
        if (current == null) {
            to.close();
        } else if (current != types) {
            current.openOn(to);
        }
        types = current;
    }

    /** Copies a slice of the table, which must have no changes. Says whether that was the last. */
    boolean advance(long leastBytes) {
        long left = Math.max(leastBytes, PACE * changedBytes);
        changedBytes = 0;
        boolean whole;
        do {
            ByteSink piece = new ByteSink();
            whole = rest.write(piece, Math.min(left, PIECE_BYTES));
            RowRun.end(piece);
            to.replay(new RowRun(new ByteSource(piece.array(), 0, piece.size())));
            left -= piece.size();
            if (to instanceof DiskTable filling) {
                filling.writeIfLarge();
            }
        } while (!whole && left > 0);
        return whole;
    }
}
