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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
 * <p>A table that may go to disk starts in memory, and moves at a seal once it is large. Its rows are journalled alike in
 * both places. Its runs only say where it was, so that a replay never needs more heap than their writer did.
 */
public final class Tables {
    /** Added to the code of a run whose table is on disk, and to the code of a table that has been dropped whole. */
    private static final int ON_DISK = 1 << 28;

    private static final int DROPPED = 1 << 29;

    /** In place of a code: the token of a flush follows. */
    private static final int TOKEN = 1 << 30;

    private static final int MOVE_BYTES = 256 << 10;

    /**
     * A flush takes a copy of the tables in memory if they are small, so that an open reads only what came after. The limit grows
     * with a flush's own size.
     */
    private static final int ALWAYS_COPIED_BYTES = 1 << 20;

    private static final int MOST_COPIED_BYTES = 8 << 20;
    private static final int COPIED_PART_OF_BUFFER = 3;

    /** To read the whole journal is slow once the disk holds so many times what may stay in memory. */
    private static final int LARGE_FACTOR = 8;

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
    private final @Nullable DiskMaps disk;
    private final Map<Integer, MovableRows<?, ?>> movable = new TreeMap<>();
    private final List<Integer> dropped = new ArrayList<>();

    /** The codes whose rows the local file had at the open, and the position through which it had them. */
    private final Set<Integer> resumed = new HashSet<>();

    private long resumedThrough;
    private boolean justOpened;
    private final Map<Integer, StoredTable> byCode = new TreeMap<>();
    private StoredTable[] all = new StoredTable[0];
    private int[] codes = {};
    private boolean checkpointing;

    /** Whether a table may have been dropped since the changes were last written. */
    private boolean anyClosed;

    /** All of its tables stay in memory. */
    public Tables() {
        this(null);
    }

    public Tables(@Nullable DiskMaps disk) {
        this.disk = disk;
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
        String subject =
                "Index \"" + index.name() + "\" of table \"" + index.table().name() + "\"";
        Codec<?> codec = codecFor(subject, index.type(), codecs);
        if (index.isOrdered() && codec.sortKey().isEmpty()) {
            throw new WeirException(subject + " cannot sort by " + index.type()
                    + ". Use a Comparable type, or a record whose fields all are.");
        }
        if (index.isOrdered()
                && index.table().isOnDisk()
                && !codec.sortKey().orElseThrow().isBytewise()) {
            throw new WeirException(subject + " is on disk, where it cannot sort by a compareTo of your own, as in "
                    + index.type() + ". Use a record that is not Comparable, which sorts field by field.");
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
            int code = head & (ON_DISK - 1);
            if (head == TOKEN) {
                source.readBytes();
            } else if (position <= resumedThrough && resumed.contains(code)) {
                while ((head & DROPPED) == 0 && run.readBatch() == Slots.BATCH) {
                    // Reading passes over it.
                }
            } else if ((head & DROPPED) != 0) {
                replace(code, new MemoryTable(undo));
            } else {
                boolean onDisk = disk != null && (head & ON_DISK) != 0;
                Watcher watcher = watchers.get(code);
                if (watcher != null) {
                    new RowRun(new ByteSource(source.array(), source.position(), source.remaining()))
                            .showTo(watcher::loaded);
                }
                (raw(code) instanceof DiskTable == onDisk ? raw(code) : move(code)).replay(run);
            }
        }
        anyClosed = true;
        if (disk != null) {
            disk.writeIfLarge();
        }
    }

    /** Takes up the tables that {@link #describe} wrote of at a position. Says whether those in memory were among them. */
    public boolean resume(ByteSource notes, long position) {
        for (int left = notes.readVarInt(); left > 0; left--) {
            int code = notes.readVarInt();
            byCode.put(code, new DiskTable(Objects.requireNonNull(disk), undo, notes));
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
        boolean copies = inMemory <= copiedBytes(Objects.requireNonNull(disk));
        notes.writeByte(copies ? 1 : 0);
        for (int i = 0; i < all.length && copies; i++) {
            if (all[i] instanceof MemoryTable) {
                RowRun.writeAll(notes, codes[i], all[i].rawRows());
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
        for (Index<K, V, ?> index : indexes) {
            check(index, codecs);
        }
        if (disk == null || !(table.isOnDisk() || raw(code) instanceof DiskTable)) {
            setMovable(code, null);
            return raw(code).open(table, indexes, codecs);
        }
        if (!table.isOnDisk() && raw(code) instanceof DiskTable stored && stored.bytesInMemory() > disk.heapBudget) {
            throw new WeirException("Its " + stored.size() + " rows would not fit the heap's budget. Keep it onDisk(),"
                    + " or raise -Xmx or Options.heapBudget.");
        }
        MovableRows<K, V> rows = new MovableRows<>(table, indexes, codecs, raw(code));
        setMovable(code, rows);
        justOpened = true;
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

    /** A load closes a table that it moves or drops, or whose index fails. */
    public boolean isOpen(int code) {
        StoredTable raw = byCode.get(code);
        return raw != null && raw.isOpen();
    }

    private void setMovable(int code, @Nullable MovableRows<?, ?> rows) {
        MovableRows<?, ?> earlier = movable.get(code);
        movable.compute(code, (same, any) -> rows);
        undo.onRollback(() -> setMovable(code, earlier));
    }

    /** Whether a table that has just been opened should move, for which it needs a seal. */
    public boolean isMisplaced() {
        justOpened = justOpened
                && disk != null
                && (movableHeapBytes() > disk.inMemoryBytes
                        || movable.values().stream().anyMatch(rows -> !rows.table.isOnDisk()));
        return justOpened;
    }

    private long movableHeapBytes() {
        long bytes = 0;
        for (int code : movable.keySet()) {
            bytes += movableHeapBytes(code);
        }
        return bytes;
    }

    private long movableHeapBytes(int code) {
        return raw(code) instanceof MemoryTable table && table.size() > 0 ? table.heapBytes() : 0;
    }

    /** Brings back the tables that have become small or must come, and moves to disk the largest of those that may go. */
    private void place(DiskMaps maps, ByteSink sink) {
        justOpened = false;
        for (int i = 0; i < all.length; i++) {
            if (all[i] instanceof DiskTable table && movable.containsKey(codes[i])) {
                boolean small = table.bytesInMemory() < maps.inMemoryBytes / 16
                        && movableHeapBytes() < maps.inMemoryBytes / 4
                        && !crowdsOutCopy(maps, 2 * table.liveBytes());
                if (small
                        || !Objects.requireNonNull(movable.get(codes[i])).table.isOnDisk()) {
                    move(codes[i], sink);
                }
            }
        }
        while (movableHeapBytes() > maps.inMemoryBytes || crowdsOutCopy(maps, 0)) {
            move(Collections.max(movable.keySet(), Comparator.comparingLong(this::movableHeapBytes)), sink);
        }
    }

    private static long copiedBytes(DiskMaps maps) {
        return Math.max(ALWAYS_COPIED_BYTES, Math.min(MOST_COPIED_BYTES, maps.bufferBytes / COPIED_PART_OF_BUFFER));
    }

    /** Whether, in a large store, the tables that may still go to disk and so many more bytes take over half of a flush's copy. */
    private boolean crowdsOutCopy(DiskMaps maps, long more) {
        long onDisk = 0;
        long staying = more;
        for (int code : movable.keySet()) {
            StoredTable table = raw(code);
            onDisk += table instanceof DiskTable ? table.liveBytes() : 0;
            staying += table instanceof DiskTable ? 0 : table.liveBytes();
        }
        return onDisk > LARGE_FACTOR * maps.inMemoryBytes && staying > copiedBytes(maps) / 2;
    }

    private void move(int code, ByteSink sink) {
        MovableRows<?, ?> rows = Objects.requireNonNull(movable.get(code));
        StoredTable table = move(code);
        rows.movedTo(table);
        if (!rows.table.isOnDisk()) {
            movable.remove(code);
        }
        RowRun.writeAll(sink, head(code, table), Collections.emptyIterator());
    }

    /** Copies a table that has no changes to the other place, where it is closed. */
    private StoredTable move(int code) {
        StoredTable from = raw(code);
        StoredTable to =
                from instanceof DiskTable ? new MemoryTable(undo) : new DiskTable(Objects.requireNonNull(disk), undo);
        from.beginCheckpoint();
        for (boolean done = false; !done; ) {
            ByteSink rows = new ByteSink();
            done = from.writeCheckpoint(rows, MOVE_BYTES);
            RowRun.end(rows);
            to.replay(new RowRun(new ByteSource(rows.array(), 0, rows.size())));
            if (to instanceof DiskTable filling) {
                filling.rows.writeIfLarge();
            }
        }
        if (to instanceof DiskTable filled) {
            filled.rows.filled();
        }
        if (checkpointing) {
            to.beginCheckpoint();
        }
        replace(code, to);
        return to;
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

    private static int head(int code, StoredTable table) {
        return table instanceof DiskTable ? code + ON_DISK : code;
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
        if (disk != null) {
            disk.requireSound();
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
        requireNoTransaction();
        dropped.forEach(code -> sink.writeVarLong(code + DROPPED));
        dropped.clear();
        for (int i = 0; i < all.length; i++) {
            int start = sink.size();
            int firstRow = RowRun.begin(sink, head(codes[i], all[i]));
            all[i].writeChanges(sink);
            RowRun.end(sink, start, firstRow);
        }
        if (anyClosed && byCode.values().removeIf(Tables::dismissIfUnused)) {
            list();
        }
        anyClosed = false;
        if (disk != null) {
            place(disk, sink);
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
        checkpointing = true;
        for (StoredTable raw : all) {
            raw.beginCheckpoint();
        }
    }

    /**
     * Writes the checkpoint's next slice, which may pass the given size by a row. Call it right after {@link
     * #writeChanges}. Returns whether the checkpoint is complete.
     */
    public boolean writeCheckpoint(ByteSink sink, int maxBytes) {
        requireNoTransaction();
        if (!checkpointing || hasChanges()) {
            throw new IllegalStateException("A slice comes after beginCheckpoint, and right after writeChanges.");
        }
        int start = sink.size();
        long fullAt = (long) start + maxBytes;
        for (int i = 0; i < all.length; i++) {
            if ((sink.size() > start && sink.size() >= fullAt) || !writeCheckpoint(i, sink, fullAt)) {
                return false;
            }
        }
        checkpointing = false;
        return true;
    }

    private boolean writeCheckpoint(int position, ByteSink sink, long fullAt) {
        int start = sink.size();
        int firstRow = RowRun.begin(sink, head(codes[position], all[position]));
        boolean complete = all[position].writeCheckpoint(sink, fullAt);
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
        return disk == null ? 0 : disk.heapBytes();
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
