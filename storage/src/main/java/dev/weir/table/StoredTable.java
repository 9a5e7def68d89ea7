package dev.weir.table;

import dev.weir.Index;
import dev.weir.Table;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.spec.CodecSpec;
import dev.weir.table.undo.UndoLog;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * One table as {@link Tables} sees it, wherever its rows are kept: bytes that the journal fills and is filled from, and
 * that can be given types. Whatever changes it during a transaction is noted in the {@link UndoLog}.
 */
interface StoredTable {
    /** Goes through the rows a slice at a time. It misses none that stays unchanged, however the others change between slices. */
    interface Scan {
        /** Writes rows until the sink has reached the given size, and at least one. Returns whether none is left. */
        boolean write(ByteSink sink, long fullAt);
    }

    /** Gives it types and indexes, in place of any that it had. */
    <K, V> Rows<K, V> open(Table<K, V> table, List<Index<K, V, ?>> indexes, List<CodecSpec<?>> codecs);

    /** Goes back to bytes alone. */
    void close();

    boolean isOpen();

    /** Lets go of all that it has outside itself, while closed. It is not used again. */
    void dismiss();

    int size();

    /** About the size of all rows in the journal. */
    long liveBytes();

    long heapBytes();

    boolean hasChanges();

    /** About what {@link #writeChanges} would write now. */
    long changedBytes();

    /** Writes the last state of each changed row as the rows of a {@link RowRun}. Called at every seal. */
    void writeChanges(ByteSink sink);

    /** Each of its slices must come while the table has no changes. */
    Scan scan();

    /** Applies the rest of a run. A removed row may be absent, since a replay can start after its put. An open table keeps its indexes in step, and closes at a row that it cannot index. */
    void replay(RowRun run);

    /** The rows, while closed. */
    Iterator<RawRows.Row> rawRows();

    /** Hands over a copy of each row's key and value, while closed, and deletes the row. */
    void drain(BiConsumer<ByteSource, ByteSource> rows);

    /** Gives each row, while closed, the value that follows from its key and its value. */
    void rewrite(BiFunction<ByteSource, ByteSource, byte[]> change);
}
