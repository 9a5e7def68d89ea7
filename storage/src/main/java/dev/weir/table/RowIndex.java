package dev.weir.table;

import dev.weir.table.undo.LongStack;
import dev.weir.table.undo.UndoLog;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ids of rows by a value. A put has two steps, so that whatever can fail does so before anything has changed:
 * every index prepares, and then every index applies.
 *
 * <p>An index notes in each row's slot where it has that row, so taking a row out needs neither its old value nor a search.
 */
interface RowIndex<K, I> extends UndoLog.Party {
    /** The link of a row that is not in the index. */
    long ABSENT = 0;

    /** Which of a slot's links is this index's. */
    int column();

    /** Takes the next row's key, and the value under which it goes, or null to leave it out. */
    void prepare(K key, @Nullable I value);

    void apply(long row);

    /** As {@link #apply}, for a row that is not in the index, and with no undo. */
    void add(long row);

    void remove(long row);

    int count(I value);

    void find(I value, LongStack rows);

    /** Gives back unused room, outside a transaction. */
    default void trim() {}

    long heapBytes();
}
