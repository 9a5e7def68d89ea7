package dev.weir.table;

import static dev.weir.table.RowIds.LOWEST;
import static dev.weir.table.RowIds.NONE;

import dev.weir.Index;
import dev.weir.Table;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.spec.CodecSpec;
import dev.weir.table.undo.LongStack;
import dev.weir.table.undo.UndoLog;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One table on the heap, as bytes: its rows, and which of them changed. A deleted row keeps its slot until the changes
 * are written, so that deleting and putting a key many times is still one change. But a large table writes an insertion or a
 * deletion down at once, since by the seal the row would have left the processor's cache.
 *
 * <p>A small table, whose rows are the hot ones, keeps its immutable values as objects too. Methods that take no id are
 * about the row at which the slots stand.
 */
final class MemoryTable implements StoredTable {
    private static final int LIVE = 1;
    private static final int CHANGED = 2;

    /** The journal has the row, so its deletion must be written. */
    private static final int JOURNALLED = 4;

    private static final long FRAMING_BYTES = 2;

    /** About what an empty table takes, with its buffers. */
    private static final int EMPTY_HEAP_BYTES = 2 << 10;

    /** About what a value takes as an object: this much, and so many times its stored length. */
    private static final int OBJECT_BYTES = 56;

    private static final int OBJECT_FACTOR = 4;
    private static final int SMALL_ROWS = 2048;
    private static final int SMALL_VALUE_BYTES = 256;

    private static final int LARGE_ROWS = 16_384;

    final Slots slots = new Slots(0);

    private final UndoLog undo;
    private final List<UndoLog.Party> parties = List.of(
            this::undoPut, this::undoDelete, this::undoOverwrite, this::undoWrittenInsert, this::undoWrittenDelete);
    private final int putSignature;
    private final int deleteSignature;
    private final int overwriteSignature;
    private final int writtenInsertSignature;
    private final int writtenDeleteSignature;
    private final LongStack changed = new LongStack();

    /** The changes that were written down at once. Those of the same rows that are listed as changed are later. */
    private ByteSink written = new ByteSink();

    /** How many visits of all rows are under way. They tell the rows that were added meanwhile by the list of changes. */
    private int visits;

    /** The links that indexes use, or would use again after a rollback. */
    private final BitSet columns = new BitSet();

    private @Nullable MemoryRows<?, ?> opened;
    private boolean keepsObjects;
    private int size;
    private long liveBytes;
    private long changedBytes;

    MemoryTable(UndoLog undo) {
        this.undo = undo;
        putSignature = undo.enrol(parties.get(0));
        deleteSignature = undo.enrol(parties.get(1));
        overwriteSignature = undo.enrol(parties.get(2));
        writtenInsertSignature = undo.enrol(parties.get(3));
        writtenDeleteSignature = undo.enrol(parties.get(4));
    }

    @Override
    public <K, V> Rows<K, V> open(Table<K, V> table, List<Index<K, V, ?>> indexes, List<CodecSpec<?>> codecs) {
        MemoryRows<?, ?> earlier = detach();
        slots.reserveLinks(indexes.size());
        MemoryRows<K, V> rows = new MemoryRows<>(table, indexes, codecs, this, earlier, undo);
        attach(rows);
        dismissIndexes(earlier, rows.indexes());
        return rows;
    }

    @Override
    public void close() {
        dismissIndexes(detach(), List.of());
    }

    private @Nullable MemoryRows<?, ?> detach() {
        MemoryRows<?, ?> earlier = opened;
        attach(null);
        undo.either(() -> {}, () -> attach(earlier));
        return earlier;
    }

    private void attach(@Nullable MemoryRows<?, ?> rows) {
        dropObjects();
        opened = rows;
        if (rows != null) {
            rows.forgetLastKey();
        }
        keepObjectsIfSmall();
    }

    /** Returns a link that is zero in every row. */
    int takeColumn() {
        int column = columns.nextClearBit(0);
        columns.set(column);
        slots.reserveLinks(column + 1);
        for (long id = slots.first(LOWEST); id != NONE; id = slots.after(id)) {
            slots.setLink(id, column, 0);
        }
        return column;
    }

    void dismiss(RowIndex<?, ?> index) {
        undo.dismiss(index);
        columns.clear(index.column());
    }

    private void dismissIndexes(@Nullable MemoryRows<?, ?> earlier, List<RowIndex<?, ?>> kept) {
        if (earlier != null) {
            earlier.indexes().stream()
                    .filter(index -> !kept.contains(index))
                    .forEach(index -> undo.either(() -> dismiss(index), () -> {}));
        }
    }

    @Override
    public boolean isOpen() {
        return opened != null;
    }

    @Override
    public void dismiss() {
        parties.forEach(undo::dismiss);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long liveBytes() {
        return liveBytes;
    }

    @Override
    public long heapBytes() {
        long bytes = EMPTY_HEAP_BYTES + slots.heapBytes() + changed.heapBytes() + written.array().length;
        if (keepsObjects && size > 0) {
            bytes += size * (OBJECT_BYTES + OBJECT_FACTOR * Math.min(SMALL_VALUE_BYTES, liveBytes / size));
        }
        return opened == null ? bytes : bytes + opened.indexBytes();
    }

    /** Goes to a row, and says whether it is there and not deleted. */
    boolean isLive(long id) {
        return slots.seek(id) && isLive();
    }

    boolean isLive() {
        return (slots.flags() & LIVE) != 0;
    }

    /** Goes to the first live row whose id is this or higher, and returns its id, or {@link RowIds#NONE}. */
    long firstLive(long from) {
        long id = slots.first(from);
        return id == NONE || isLive(id) ? id : liveAfter(id);
    }

    long liveAfter(long previous) {
        long id = slots.after(previous);
        while (id != NONE && !isLive(id)) {
            id = slots.after(id);
        }
        return id;
    }

    /** Stands at each live row in turn. The action may write. Rows that it adds are left out, so that this ends. */
    void forEach(LongConsumer action) {
        visits++;
        try {
            visit(action);
        } finally {
            visits--;
        }
    }

    private void visit(LongConsumer action) {
        Set<Long> added = new HashSet<>();
        int seen = changed.size();
        for (long id = firstLive(LOWEST); id != NONE; id = liveAfter(id)) {
            if (added.isEmpty() || !added.remove(id)) {
                action.accept(id);
            }
            for (; seen < changed.size(); seen++) {
                long written = changed.get(seen);
                if (written > id && slots.seek(written) && (slots.flags() & JOURNALLED) == 0) {
                    added.add(written);
                }
            }
        }
    }

    boolean keepsObjects() {
        return keepsObjects;
    }

    /** Notes the object that the row's bytes stand for, if that is worth its room. */
    void keep(Object value) {
        if (keepsObjects && slots.valueLength() <= SMALL_VALUE_BYTES) {
            HotRow hot = slots.hot();
            if (hot == null) {
                hot = new HotRow(slots.id());
                slots.setHot(hot);
            }
            hot.value = value;
            hot.changed = (slots.flags() & CHANGED) != 0;
        }
    }

    private void forgetObject() {
        HotRow hot = slots.hot();
        if (hot != null) {
            hot.forget();
        }
    }

    /** Only well below the size at which it stops, so that a table near that size does not keep changing. */
    private void keepObjectsIfSmall() {
        keepsObjects |= slots.size() <= SMALL_ROWS / 2 && opened != null && opened.hasImmutableValues();
    }

    private void dropObjects() {
        if (keepsObjects) {
            for (long id = slots.first(LOWEST); id != NONE; id = slots.after(id)) {
                freshFlags();
                forgetObject();
            }
            slots.dropObjects();
            keepsObjects = false;
        }
    }

    /** Stores the key that was last asked about, with this id, and stands at its row. */
    void put(long id, KeyIds<?> key, ByteSink value) {
        if (keepsObjects && slots.size() >= SMALL_ROWS) {
            dropObjects();
        }
        if (slots.seek(id)) {
            update(id, value.array(), value.size());
            return;
        }
        key.insert(value.array(), value.size());
        if (writesAtOnce()) {
            writeAtOnce(id, true, writtenInsertSignature);
            count(LIVE | JOURNALLED);
        } else {
            noteChange(id, 0, putSignature);
            count(LIVE | CHANGED);
        }
    }

    /** Not while tables are being reopened: an index that a rollback would bring back needs its link in the slot. */
    private boolean writesAtOnce() {
        return size >= LARGE_ROWS
                && visits == 0
                && !undo.hasActions()
                && slots.keyLength() + slots.valueLength() <= SMALL_VALUE_BYTES;
    }

    private void writeAtOnce(long id, boolean put, int signature) {
        if (undo.isRecording()) {
            undo.push(written.size());
            undo.push(id);
            undo.sign(signature);
        }
        write(written, put);
    }

    private void undoWrittenInsert() {
        slots.seek(undo.pop());
        written.truncate(undo.popInt());
        uncount();
        forgetObject();
        slots.remove();
    }

    private void undoWrittenDelete() {
        slots.seek(undo.pop());
        written.truncate(undo.popInt());
        int keyLength = undo.popInt();
        int length = undo.popInt();
        int from = undo.popBytes(length);
        slots.insert(undo.array(), from, keyLength, undo.array(), from + keyLength, length - keyLength);
        count(LIVE | JOURNALLED);
        if (opened != null) {
            // A key with the same hash may have been promised this id meanwhile.
            opened.forgetLastKey();
        }
    }

    private void update(long id, byte[] value, int length) {
        int flags = freshFlags();
        if (undo.isRecording()) {
            undo.pushBytes(slots.bytes(), slots.valueOffset(), slots.valueLength());
        }
        noteChange(id, flags, putSignature);
        replace(value, 0, length, flags | LIVE | CHANGED);
        forgetObject();
    }

    private void undoPut() {
        int flags = popChange();
        forgetObject();
        if (flags == 0) {
            uncount();
            slots.remove();
        } else {
            int length = undo.popInt();
            replace(undo.array(), undo.popBytes(length), length, flags);
        }
    }

    /**
     * Replaces the value of a hot row as an object alone, and says whether it could. A counter that is raised thousands
     * of times in a segment is then encoded twice.
     */
    boolean overwrite(@Nullable HotRow hot, Object value) {
        if (hot == null || !hot.changed) {
            return false;
        }
        if (undo.isRecording()) {
            undo.pushObject(hot.value);

            undo.push(hot.id);
            undo.sign(overwriteSignature);
        }
        hot.value = value;
        hot.stale = true;
        return true;
    }

    private void undoOverwrite() {
        slots.seek(undo.pop());
        Object old = Objects.requireNonNull(undo.popObject());
        forgetObject();
        encode(old);
        keep(old);
    }

    /** The row's flags, once its bytes are up to date. */
    private int freshFlags() {
        HotRow hot = slots.hot();
        if (hot != null && hot.stale) {
            hot.stale = false;
            encode(Objects.requireNonNull(hot.value));
        }
        return slots.flags();
    }

    private void encode(Object value) {
        ByteSink bytes = Objects.requireNonNull(opened).encodeLate(value);
        replace(bytes.array(), 0, bytes.size(), slots.flags());
    }

    /** Unless it is written down at once, the row's bytes stay in place, so its flags are all that an undo needs. */
    void delete(long id) {
        slots.seek(id);
        int flags = freshFlags();
        forgetObject();
        uncount();
        if ((flags & CHANGED) == 0 && writesAtOnce()) {
            if (undo.isRecording()) {
                undo.pushBytes(slots.bytes(), slots.keyOffset(), slots.keyLength() + slots.valueLength());
                undo.push(slots.keyLength());
            }
            writeAtOnce(id, false, writtenDeleteSignature);
            slots.remove();
        } else {
            noteChange(id, flags, deleteSignature);
            count((flags & ~LIVE) | CHANGED);
        }
    }

    private void undoDelete() {
        int flags = popChange();
        uncount();
        count(flags);
    }

    private void noteChange(long id, int flags, int signature) {
        if ((flags & CHANGED) == 0) {
            changed.push(id);
        }
        if (undo.isRecording()) {
            undo.push(flags);
            undo.push(id);
            undo.sign(signature);
        }
    }

    /** Goes to the row of the last change, and returns the flags that it had before. */
    private int popChange() {
        slots.seek(undo.pop());
        int flags = undo.popInt();
        if ((flags & CHANGED) == 0) {
            changed.pop();
        }
        return flags;
    }

    private void replace(byte[] value, int offset, int length, int flags) {
        uncount();
        slots.setValue(value, offset, length);
        count(flags);
    }

    /** Gives the row its flags, and adds it to the totals. */
    private void count(int flags) {
        slots.setFlags(flags);
        tally(flags, 1);
    }

    private void uncount() {
        tally(slots.flags(), -1);
    }

    private void tally(int flags, int sign) {
        long bytes = FRAMING_BYTES + slots.encodedKeyLength();
        if ((flags & LIVE) != 0) {
            bytes += slots.valueLength();
            size += sign;
            liveBytes += sign * bytes;
        }
        if ((flags & CHANGED) != 0 && (flags & (LIVE | JOURNALLED)) != 0) {
            changedBytes += sign * bytes;
        }
    }

    @Override
    public boolean hasChanges() {
        return changed.size() > 0 || written.size() > 0;
    }

    @Override
    public long changedBytes() {
        return changedBytes + written.size();
    }

    @Override
    public void writeChanges(ByteSink sink) {
        sink.append(written);
        written = written.size() == 0 ? written : new ByteSink();
        for (int i = 0; i < changed.size(); i++) {
            slots.prefetch(changed, i);
            writeChange(changed.get(i), sink);
        }
        changed.clear();
        changedBytes = 0;
        slots.trim();
        keepObjectsIfSmall();
        if (opened != null) {
            opened.trim();
        }
    }

    private void writeChange(long id, ByteSink sink) {
        slots.seek(id);
        int flags = freshFlags();
        if ((flags & (LIVE | JOURNALLED)) != 0) {
            write(sink, (flags & LIVE) != 0);
        }
        if ((flags & LIVE) != 0) {
            slots.setFlags(LIVE | JOURNALLED);
            HotRow hot = slots.hot();
            if (hot != null) {
                hot.changed = false;
            }
        } else {
            slots.remove();
        }
    }

    private void write(ByteSink sink, boolean put) {
        RowRun.writeHeader(sink, slots.encodedKeyLength(), put);
        slots.appendKey(sink);
        if (put) {
            sink.writeVarLong(slots.valueLength());
            slots.appendValue(sink);
        }
    }

    @Override
    public Scan scan() {
        return new Scan() {
            /** The rows from this id on are left. Ids never change. */
            private long next = LOWEST;

            @Override
            public boolean write(ByteSink sink, long fullAt) {
                int start = sink.size();
                next = slots.first(next);
                for (; next != NONE && (sink.size() < fullAt || sink.size() == start); next = slots.after(next)) {
                    MemoryTable.this.write(sink, true);
                }
                return next == NONE;
            }
        };
    }

    @Override
    public void replay(RowRun run) {
        long[] ids = new long[Slots.BATCH];
        int rows;
        do {
            rows = run.readBatch();
            for (int i = 0; i < rows; i++) {
                ids[i] = RowIds.ofKey(run.bytes(), run.keyOffsets[i], run.keyLengths[i]);
            }
            slots.prefetch(ids, 0, rows);
            for (int i = 0; i < rows; i++) {
                replay(run, i, slots.idOf(ids[i], run.bytes(), run.keyOffsets[i], run.keyLengths[i]));
            }
        } while (rows == Slots.BATCH);
        slots.trim();
        if (opened != null) {
            opened.forgetLastKey();
            opened.trim();
        }
        if (slots.size() > SMALL_ROWS) {
            dropObjects();
        }
    }

    private void replay(RowRun run, int i, long id) {
        byte[] bytes = run.bytes();
        boolean present = slots.seek(id);
        boolean removed = run.valueLengths[i] == RowRun.REMOVED;
        if (present && opened != null) {
            forgetObject();
            if (removed) {
                opened.unindex(id);
                slots.seek(id);
            }
        }
        if (removed) {
            if (present) {
                uncount();
                slots.remove();
            }
            return;
        }
        if (present) {
            replace(bytes, run.valueOffsets[i], run.valueLengths[i], LIVE | JOURNALLED);
        } else {
            slots.insert(bytes, run.keyOffsets[i], run.keyLengths[i], bytes, run.valueOffsets[i], run.valueLengths[i]);
            count(LIVE | JOURNALLED);
        }
        if (opened != null && !opened.reindex(id)) {
            close();
        }
    }

    @Override
    public Iterator<RawRows.Row> rawRows() {
        return LongStream.iterate(firstLive(LOWEST), id -> id != NONE, this::liveAfter)
                .mapToObj(this::copyOf)
                .iterator();
    }

    @Override
    public void drain(BiConsumer<ByteSource, ByteSource> rows) {
        forEach(id -> {
            RawRows.Row row = copyOf(id);
            rows.accept(row.key(), row.value());
            delete(id);
        });
    }

    @Override
    public void rewrite(BiFunction<ByteSource, ByteSource, byte[]> change) {
        forEach(id -> {
            RawRows.Row row = copyOf(id);
            byte[] value = change.apply(row.key(), row.value());
            slots.seek(id);
            update(id, value, value.length);
        });
    }

    private RawRows.Row copyOf(long id) {
        slots.seek(id);
        ByteSink bytes = new ByteSink();
        slots.appendKey(bytes);
        int split = bytes.size();
        slots.appendValue(bytes);
        return new RawRows.Row(
                new ByteSource(bytes.array(), 0, split), new ByteSource(bytes.array(), split, bytes.size() - split));
    }
}
