package dev.weir.table;

import dev.weir.Index;
import dev.weir.Table;
import dev.weir.Type;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.disk.DiskMaps;
import dev.weir.spec.CodecSpec;
import dev.weir.table.undo.UndoLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All rows of one engine, in tables known by codes that the caller assigns. Recovery loads bytes first and opens the
 * tables afterwards; the rows of a code that nobody opens are kept, and are in checkpoints.
 *
 * <p>A table that may go to disk starts in memory, and {@link Placement} moves it once it is large. Its rows are journalled
 * alike in both places.
 */
public final class Tables {
    /** Added to the code of a run whose table may go to disk, and to the code of a table that has been dropped whole. */
    private static final int MOVABLE = 1 << 28;

    private static final int DROPPED = 1 << 29;

    /** In place of a code: the token of a flush follows. */
    private static final int TOKEN = 1 << 30;

    /** Hears of each row that is loaded. The value is null for a removal. */
    public interface Watcher {
        void loaded(ByteSource key, @Nullable ByteSource value);
    }

    /** How a code was opened. */
    public record Opening<K, V>(int code, Table<K, V> table, List<Index<K, V, ?>> indexes, List<CodecSpec<?>> codecs) {
        public Rows<K, V> repeatOn(Tables tables) {
            return tables.open(code, table, indexes, codecs);
        }
    }

    /** By code, for one who follows a journal. Each is told of a run before that is applied. */
    public final Map<Integer, Watcher> watchers = new HashMap<>();

    private Consumer<Opening<?, ?>> openings = opening -> {};
    private final UndoLog undo = new UndoLog();
    private final @Nullable Placement placement;
    private final List<Integer> dropped = new ArrayList<>();

    /** The codes whose rows the local file had at the open, and the position through which it had them. */
    private final Set<Integer> resumed = new HashSet<>();

    private long resumedThrough;
    private final Map<Integer, StoredTable> byCode = new TreeMap<>();
    StoredTable[] all = new StoredTable[0];
    int[] codes = {};

    /** What the checkpoint has yet to write of each table, while one is under way. */
    private @Nullable Map<StoredTable, StoredTable.Scan> unwritten;

    /** Whether a table may have been dropped since the changes were last written. */
    private boolean anyClosed;

    /** All of its tables stay in memory. */
    public Tables() {
        this(null);
    }

    public Tables(@Nullable DiskMaps disk) {
        placement = disk == null ? null : new Placement(this, disk, undo);
    }

    /** Throws {@link WeirException} if the table's keys cannot be stored, or told apart. */
    public static void checkKeys(Table<?, ?> table, List<CodecSpec<?>> codecs) {
        String subject = "Table \"" + table.name() + "\"";
        if (!codecFor(subject, table.keyType(), codecs).isCanonical()) {
            throw new WeirException(subject + " has a set or a map, or a codec that is not forKeys(), in its key type, "
                    + table.keyType() + ", so equal keys could be stored apart. Use a sorted List for a set or a map.");
        }
    }

    /** Throws {@link WeirException} if rows cannot be found, or sorted, by the index's type. */
    public static void check(Index<?, ?, ?> index, List<CodecSpec<?>> codecs) {
        check(index, codecs, index.table().isOnDisk());
    }

    private static void check(Index<?, ?, ?> index, List<CodecSpec<?>> codecs, boolean onDisk) {
        String subject =
                "Index \"" + index.name() + "\" of table \"" + index.table().name() + "\"";
        Codec<?> codec = codecFor(subject, index.type(), codecs);
        if (index.isOrdered() && codec.sortKey().isEmpty()) {
            throw new WeirException(subject + " cannot sort by " + index.type()
                    + ". Use a Comparable type, or a record whose fields all are.");
        }
        if (index.isOrdered() && onDisk && !codec.sortKey().orElseThrow().isBytewise()) {
            throw new WeirException(subject + " is on disk, where it cannot sort by a compareTo of your own, as in "
                    + index.type() + ". Use a record that is not Comparable, which sorts field by field"
                    + (index.table().isOnDisk() ? "." : ", or add the index after the upgrade that removes onDisk()."));
        }
        if (!index.isOrdered() && !codec.isCanonical()) {
            throw new WeirException(subject + " has a set or a map, or a codec that is not forKeys(), in its type, "
                    + index.type() + ", so equal values could be stored apart. Use a sorted List for a set or a map.");
        }
    }

    private static Codec<?> codecFor(String subject, Type<?> type, List<CodecSpec<?>> codecs) {
        try {
            return Codec.of(type, codecs);
        } catch (WeirException e) {
            throw new WeirException(subject + ": " + e.getMessage(), e);
        }
    }

    /** Applies what {@link #writeChanges} and {@link #writeCheckpoint} wrote, up to the end of the source. */
    public void load(ByteSource source) {
        load(source, Long.MAX_VALUE);
    }

    /** The same for the segment at a position, of which it leaves out what the local file has. */
    public void load(ByteSource source, long position) {
        RowRun run = new RowRun(source);
        while (source.hasMore()) {
            int head = source.readVarInt();
            int code = head & (MOVABLE - 1);
            if (head == TOKEN) {
                source.readBytes();
            } else if (position <= resumedThrough && resumed.contains(code)) {
                while ((head & DROPPED) == 0 && run.readBatch() == Slots.BATCH) {
                    // Reading passes over it.
                }
            } else if ((head & DROPPED) != 0) {
                replace(code, new MemoryTable(undo));
            } else {
                Watcher watcher = watchers.get(code);
                if (watcher != null) {
                    new RowRun(new ByteSource(source.array(), source.position(), source.remaining()))
                            .showTo(watcher::loaded);
                }
                replay(code, (head & MOVABLE) != 0, source, run);
            }
        }
        anyClosed = true;
        if (placement != null) {
            placement.afterLoad();
        }
    }

    private void replay(int code, boolean mayBeOnDisk, ByteSource source, RowRun run) {
        int firstRow = source.position();
        if (placement != null) {
            placement.flag(code, mayBeOnDisk);
        }
        raw(code).replay(run);
        if (placement != null) {
            placement.changed(raw(code), source.array(), firstRow, source.position());
        }
    }

    /** Takes up the tables that {@link #describe} wrote of at a position. Says whether those in memory were among them. */
    public boolean resume(ByteSource notes, long position) {
        Placement places = Objects.requireNonNull(placement);
        for (int left = notes.readVarInt(); left > 0; left--) {
            int code = notes.readVarInt();
            byCode.put(code, new DiskTable(places.disk, undo, notes));
            places.flag(code, true);
            resumed.add(code);
        }
        list();
        resumedThrough = position;
        boolean whole = notes.readByte() != 0;
        load(notes);
        return whole;
    }

    /** Writes the notes for a flush, right after {@link #writeChanges}. */
    public void describe(ByteSink notes) {
        List<Integer> onDisk = new ArrayList<>();
        long inMemory = 0;
        for (int i = 0; i < all.length; i++) {
            if (all[i] instanceof DiskTable) {
                onDisk.add(codes[i]);
            } else {
                inMemory += all[i].liveBytes();
            }
        }
        notes.writeVarLong(onDisk.size());
        for (int code : onDisk) {
            notes.writeVarLong(code);
            ((DiskTable) raw(code)).describe(notes);
        }
        boolean copies = inMemory <= Objects.requireNonNull(placement).copiedBytes();
        notes.writeByte(copies ? 1 : 0);
        for (int i = 0; i < all.length && copies; i++) {
            if (all[i] instanceof MemoryTable) {
                RowRun.writeAll(notes, head(codes[i]), all[i].rawRows());
            }
        }
    }

    /** Ends a segment's rows with the token of its flush. */
    public static void writeToken(ByteSink sink, byte[] token) {
        sink.writeVarLong(TOKEN);
        sink.writeBytes(token);
    }

    /**
     * Gives types to the rows of a code, and builds their indexes. If it was open before, the earlier {@link Rows} must
     * no longer be used, unless the running transaction is rolled back.
     *
     * @throws WeirException if a check fails, or an index's function throws on a stored row
     */
    public <K, V> Rows<K, V> open(int code, Table<K, V> table, List<Index<K, V, ?>> indexes) {
        return open(code, table, indexes, List.of());
    }

    /** The same for a table of a composition, which may have codecs of its own. */
    public <K, V> Rows<K, V> open(
            int code, Table<K, V> table, List<Index<K, V, ?>> indexes, List<CodecSpec<?>> codecs) {
        openings.accept(new Opening<>(code, table, indexes, codecs));
        checkKeys(table, codecs);
        codecFor("Table \"" + table.name() + "\"", table.valueType(), codecs);
        boolean onDisk = table.isOnDisk() || raw(code) instanceof DiskTable;
        for (Index<K, V, ?> index : indexes) {
            check(index, codecs, onDisk);
        }
        if (placement == null || !onDisk) {
            setMovable(code, null);
            return raw(code).open(table, indexes, codecs);
        }
        if (!table.isOnDisk()
                && raw(code) instanceof DiskTable stored
                && stored.bytesInMemory() > placement.disk.heapBudget) {
            throw new WeirException("Its " + stored.size() + " rows would not fit the heap's budget. Keep it onDisk(),"
                    + " or raise -Xmx or Options.heapBudget.");
        }
        MovableRows<K, V> rows = new MovableRows<>(code, table, indexes, codecs, raw(code));
        setMovable(code, rows);
        return rows;
    }

    /** Runs code in a transaction that is then rolled back, and tells how it opens each table. */
    public void rehearse(Runnable code, Consumer<Opening<?, ?>> listener) {
        begin();
        openings = listener;
        try {
            code.run();
        } finally {
            openings = opening -> {};
            rollback();
        }
    }

    /** A load closes a table that it drops, whose index fails, or that it moves though it was opened to stay in memory. */
    public boolean isOpen(int code) {
        StoredTable raw = byCode.get(code);
        return raw != null && raw.isOpen();
    }

    private void setMovable(int code, @Nullable MovableRows<?, ?> rows) {
        if (placement != null) {
            placement.declare(code, rows);
        }
    }

    /** Whether a table is moving or should move, for which it needs seals. */
    public boolean isMisplaced() {
        return placement != null && placement.needsSeal();
    }

    /** Whether so much is on its way to the disk that a seal must come before more is written. */
    public boolean isFull() {
        return placement != null && placement.isFull();
    }

    /** How much more the heap may hold before something should go to disk. */
    public long spareBytes() {
        return placement == null ? Long.MAX_VALUE : placement.spareBytes();
    }

    /** Puts a whole copy in a table's place. */
    void moved(int code, StoredTable copy) {
        if (unwritten != null && unwritten.remove(raw(code)) != null) {
            unwritten.put(copy, copy.scan());
        }
        replace(code, copy);
    }

    private void replace(int code, StoredTable next) {
        StoredTable before = raw(code);
        before.close();
        byCode.put(code, next);
        list();
        undo.either(before::dismiss, () -> {
            byCode.put(code, before);
            list();
        });
    }

    private int head(int code) {
        return placement != null && placement.mayGo(code) ? code + MOVABLE : code;
    }

    /** Takes the types and indexes from a code, if it is open. Its rows stay. */
    public void close(int code) {
        StoredTable raw = byCode.get(code);
        if (raw != null) {
            anyClosed = true;
            raw.close();
            setMovable(code, null);
        }
    }

    /** The rows of an unopened code. */
    public RawRows rawRows(int code) {
        return new RawRows(unopened(code));
    }

    public int size(int code) {
        StoredTable raw = byCode.get(code);
        return raw == null ? 0 : raw.size();
    }

    /** Hands over the key and value of each row of a code, which is closed, and deletes the row. */
    public void drain(int code, BiConsumer<ByteSource, ByteSource> rows) {
        close(code);
        raw(code).drain(rows);
    }

    /** Deletes all rows of a code, which is closed. */
    public void drop(int code) {
        if (raw(code) instanceof DiskTable) {
            close(code);
            replace(code, new MemoryTable(undo));
            dropped.add(code);
            undo.onRollback(() -> dropped.remove(dropped.size() - 1));
        } else {
            drain(code, (key, value) -> {});
        }
    }

    /** Gives each row of a code, which is closed, the value that follows from its key and its value. */
    public void rewrite(int code, BiFunction<ByteSource, ByteSource, byte[]> change) {
        close(code);
        raw(code).rewrite(change);
    }

    /** Starts a transaction. Writes outside one cannot be undone. */
    public void begin() {
        undo.begin();
    }

    public void commit() {
        requireSound();
        undo.commit();
    }

    /** Puts rows, indexes and pending changes back as they were at {@link #begin}. */
    public void rollback() {
        requireSound();
        undo.rollback();
    }

    /** Throws if the local file has failed, even if the user's code has caught that. */
    public void requireSound() {
        if (placement != null) {
            placement.disk.requireSound();
        }
    }

    /** Whether {@link #writeChanges} has work to do. That work may come to no bytes, if all new rows were deleted. */
    public boolean hasChanges() {
        for (StoredTable raw : all) {
            if (raw.hasChanges()) {
                return true;
            }
        }
        return !dropped.isEmpty();
    }

    /** Writes the final state of each row that changed since the last call, and frees the room of deleted rows. */
    public void writeChanges(ByteSink sink) {
        writeChanges(sink, 0);
    }

    /** The same, with a slice of at least about this size for a table that is moving. */
    public void writeChanges(ByteSink sink, int sliceBytes) {
        requireNoTransaction();
        dropped.forEach(code -> sink.writeVarLong(code + DROPPED));
        dropped.clear();
        for (int i = 0; i < all.length; i++) {
            int start = sink.size();
            int firstRow = RowRun.begin(sink, head(codes[i]));
            all[i].writeChanges(sink);
            RowRun.end(sink, start, firstRow);
            if (placement != null) {
                placement.changed(all[i], sink.array(), firstRow, sink.size());
            }
        }
        if (anyClosed && byCode.values().removeIf(Tables::dismissIfUnused)) {
            list();
        }
        anyClosed = false;
        if (placement != null) {
            placement.afterChanges(sliceBytes, code -> RowRun.writeAll(sink, head(code), Collections.emptyIterator()));
        }
    }

    private static boolean dismissIfUnused(StoredTable table) {
        boolean unused = !table.isOpen() && table.size() == 0;
        if (unused) {
            table.dismiss();
        }
        return unused;
    }

    /** Starts a checkpoint, giving up any that is unfinished. */
    public void beginCheckpoint() {
        unwritten = new HashMap<>();
        for (StoredTable raw : all) {
            unwritten.put(raw, raw.scan());
        }
    }

    /**
     * Writes the checkpoint's next slice, which may pass the given size by a row. Call it right after {@link
     * #writeChanges}. Returns whether the checkpoint is complete.
     */
    public boolean writeCheckpoint(ByteSink sink, int maxBytes) {
        requireNoTransaction();
        if (unwritten == null || hasChanges()) {
            throw new IllegalStateException("A slice comes after beginCheckpoint, and right after writeChanges.");
        }
        int start = sink.size();
        long fullAt = (long) start + maxBytes;
        for (int i = 0; i < all.length; i++) {
            StoredTable.Scan rest = unwritten.get(all[i]);
            if (rest != null
                    && ((sink.size() > start && sink.size() >= fullAt) || !writeSlice(i, rest, sink, fullAt))) {
                return false;
            }
            unwritten.remove(all[i]);
        }
        unwritten = null;
        return true;
    }

    private boolean writeSlice(int position, StoredTable.Scan rest, ByteSink sink, long fullAt) {
        int start = sink.size();
        int firstRow = RowRun.begin(sink, head(codes[position]));
        boolean complete = rest.write(sink, fullAt);
        RowRun.end(sink, start, firstRow);
        return complete;
    }

    /** About how many bytes {@link #writeChanges} would write now, with keys, deletions and framing. */
    public long changedBytes() {
        long bytes = 0;
        for (StoredTable raw : all) {
            bytes += raw.changedBytes();
        }
        return bytes;
    }

    /** A count that rises with each write of a transaction to a row or an index. */
    public long writes() {
        return undo.signed();
    }

    /** About the size of a whole checkpoint. */
    public long liveBytes() {
        long bytes = 0;
        for (StoredTable raw : all) {
            bytes += raw.liveBytes();
        }
        return bytes;
    }

    /** About what the rows of a code take in memory, with their slots and indexes. */
    public long heapBytes(int code) {
        StoredTable raw = byCode.get(code);
        return raw == null ? 0 : raw.heapBytes();
    }

    /** What the tables on disk share: their caches, and the room for their writes. */
    public long sharedHeapBytes() {
        return placement == null ? 0 : placement.heapBytes();
    }

    /** About what all tables take in memory. */
    public long heapBytes() {
        long bytes = sharedHeapBytes();
        for (StoredTable raw : all) {
            bytes += raw.heapBytes();
        }
        return bytes;
    }

    StoredTable raw(int code) {
        StoredTable raw = byCode.get(code);
        if (raw == null) {
            raw = new MemoryTable(undo);
            byCode.put(code, raw);
            list();
        }
        return raw;
    }

    private void list() {
        all = byCode.values().toArray(new StoredTable[0]);
        codes = byCode.keySet().stream().mapToInt(Integer::intValue).toArray();
    }

    private StoredTable unopened(int code) {
        StoredTable raw = raw(code);
        if (raw.isOpen()) {
            throw new IllegalStateException("The table with code " + code + " is already open.");
        }
        return raw;
    }

    private void requireNoTransaction() {
        if (undo.isRecording()) {
            throw new IllegalStateException("A transaction is running.");
        }
    }
}
