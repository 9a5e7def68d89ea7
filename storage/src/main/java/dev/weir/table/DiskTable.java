package dev.weir.table;

import dev.weir.Index;
import dev.weir.Table;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.disk.Bytes;
import dev.weir.disk.DiskIndex;
import dev.weir.disk.DiskMap;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.RowKeys;
import dev.weir.disk.SortedFile.Pair;
import dev.weir.spec.CodecSpec;
import dev.weir.table.undo.UndoLog;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One table on disk, as bytes: a map for its rows and one for each index, and which rows changed. Keys are {@link RowKeys}. */
final class DiskTable implements StoredTable {
    private static final int FRAMING_BYTES = 1;
    private static final int CHANGE_HEAP_BYTES = 112;
    private static final int MOST_AT_ONCE = 256;
    private static final int BYTES_AT_ONCE = 256 << 10;

    /** About what a row takes on the heap beside its bytes, while it is in memory or is being moved to another table. */
    private static final int ROW_HEAP_BYTES = 64;

    private static final int MOVED_ROW_FACTOR = 6;

    final DiskMaps maps;
    final DiskMap rows;

    /** The maps of its indexes, by a text that changes when an index does. */
    Map<String, DiskIndex> indexes = Map.of();

    /** For each row that was replayed since the indexes were last in step, the value that they know it by. */
    Map<Bytes, Optional<byte[]>> unindexed = new LinkedHashMap<>();

    private final UndoLog undo;
    private Map<Bytes, Optional<byte[]>> changed = new LinkedHashMap<>();
    private @Nullable DiskRows<?, ?> opened;
    private int size;
    private long liveBytes;
    private long changedBytes;
    private long unindexedBytes;

    DiskTable(DiskMaps maps, UndoLog undo) {
        this.maps = maps;
        this.undo = undo;
        rows = maps.create();
    }

    /** The table that {@link #describe} wrote of. */
    DiskTable(DiskMaps maps, UndoLog undo, ByteSource notes) {
        this.maps = maps;
        this.undo = undo;
        rows = maps.resume(notes.readVarInt());
        size = notes.readVarInt();
        liveBytes = notes.readVarLong();
        indexes = new TreeMap<>();
        for (int left = notes.readVarInt(); left > 0; left--) {
            indexes.put(notes.readString(), new DiskIndex(maps.resume(notes.readVarInt()), notes.readSigned()));
        }
    }

    void describe(ByteSink notes) {
        if (!unindexed.isEmpty()) {
            keepIndexes(Map.of());
        }
        notes.writeVarLong(rows.id());
        notes.writeVarLong(size);
        notes.writeVarLong(liveBytes);
        notes.writeVarLong(indexes.size());
        indexes.forEach((identity, index) -> {
            notes.writeString(identity);
            notes.writeVarLong(index.map.id());
            notes.writeSigned(index.checksum());
        });
    }

    @Override
    public <K, V> Rows<K, V> open(Table<K, V> table, List<Index<K, V, ?>> declared, List<CodecSpec<?>> codecs) {
        DiskRows<K, V> typed = new DiskRows<>(table, declared, codecs, this, opened, undo);
        attach(typed);
        return typed;
    }

    @Override
    public void close() {
        attach(null);
    }

    private void attach(@Nullable DiskRows<?, ?> typed) {
        DiskRows<?, ?> earlier = opened;
        opened = typed;
        undo.onRollback(() -> opened = earlier);
    }

    /** These are in step with the rows, and all others go. */
    void keepIndexes(Map<String, DiskIndex> kept) {
        Map<String, DiskIndex> before = indexes;
        indexes = kept;
        Map<Bytes, Optional<byte[]>> behind = unindexed;
        unindexed = new LinkedHashMap<>();
        unindexedBytes = 0;
        undo.either(
                () -> before.values().stream()
                        .filter(index -> !kept.containsValue(index))
                        .forEach(index -> index.map.drop()),
                () -> {
                    indexes = before;
                    unindexed = behind;
                });
    }

    @Override
    public boolean isOpen() {
        return opened != null;
    }

    @Override
    public void dismiss() {
        keepIndexes(Map.of());
        rows.drop();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long liveBytes() {
        return liveBytes;
    }

    /** About what its rows would take in memory. */
    long bytesInMemory() {
        return liveBytes + (long) ROW_HEAP_BYTES * size;
    }

    @Override
    public long heapBytes() {
        long bytes = rows.heapBytes() + (long) CHANGE_HEAP_BYTES * changed.size();
        for (DiskIndex index : indexes.values()) {
            bytes += index.map.heapBytes();
        }
        return bytes;
    }

    /** Replaces a row's value. Null stands for no row. */
    void write(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        store(key, before, after);
        Bytes row = new Bytes(0, key);
        Optional<byte[]> earlier = changed.put(row, Optional.ofNullable(after));
        long growth = earlier == null ? key.length + bytesOf(key, after) : bytesOf(key, after) - bytesOf(key, before);
        changedBytes += growth;
        undo.onRollback(() -> {
            store(key, after, before);
            changedBytes -= growth;
            if (earlier == null) {
                changed.remove(row);
            } else {
                changed.put(row, earlier);
            }
        });
    }

    private void store(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        rows.put(key, after, before != null);
        size += (after == null ? 0 : 1) - (before == null ? 0 : 1);
        liveBytes += bytesOf(key, after) - bytesOf(key, before);
    }

    private static long bytesOf(byte[] key, byte @Nullable [] value) {
        return value == null ? 0 : (long) FRAMING_BYTES + key.length + value.length;
    }

    /** So many rows are read at once. */
    int atOnce() {
        return (int) Math.max(1, Math.min(MOST_AT_ONCE, (long) BYTES_AT_ONCE * size / (liveBytes + 1)));
    }

    /** The rows from a key on. They are read a few at a time. */
    Iterator<Pair> from(byte[] key) {
        return rows.iterator(key, DiskMap.end(), false, atOnce());
    }

    @Override
    public boolean hasChanges() {
        return !changed.isEmpty();
    }

    @Override
    public long changedBytes() {
        return changedBytes;
    }

    @Override
    public void writeChanges(ByteSink sink) {
        if (hasChanges()) {
            changed.forEach((key, value) -> write(sink, key.array(), value.orElse(null)));
            changed = new LinkedHashMap<>();
            changedBytes = 0;
        }
    }

    private static void write(ByteSink sink, byte[] key, byte @Nullable [] value) {
        ByteSource encoded = RowKeys.encoded(key);
        RowRun.writeHeader(sink, encoded.remaining(), value != null);
        sink.append(encoded.array(), encoded.position(), encoded.remaining());
        if (value != null) {
            sink.writeBytes(value);
        }
    }

    @Override
    public Scan scan() {
        return new Scan() {
            private byte[] next = DiskMap.start();

            @Override
            public boolean write(ByteSink sink, long fullAt) {
                for (Iterator<Pair> rest = from(next); rest.hasNext(); ) {
                    Pair row = rest.next();
                    DiskTable.write(sink, row.key(), row.value());
                    if (sink.size() >= fullAt) {
                        next = DiskMap.after(row.key());
                        return false;
                    }
                }
                return true;
            }
        };
    }

    /** For a new table that is being filled. */
    void writeIfLarge() {
        rows.writeIfLarge();
        indexes.values().forEach(index -> index.map.writeIfLarge());
    }

    @Override
    public void replay(RowRun run) {
        int count;
        do {
            count = run.readBatch();
            for (int i = 0; i < count; i++) {
                replay(RowKeys.of(run.bytes(), run.keyOffsets[i], run.keyLengths[i]), run.value(i));
            }
        } while (count == Slots.BATCH);
        if (unindexedBytes > 4 * maps.bufferBytes) {
            keepIndexes(Map.of());
        }
    }

    private void replay(byte[] key, byte @Nullable [] value) {
        byte[] before = rows.get(key);
        if (!Arrays.equals(before, value)) {
            store(key, before, value);
            if (opened != null && !opened.reindex(key, before, value)) {
                close();
                keepIndexes(Map.of());
            }
            if (opened == null
                    && !indexes.isEmpty()
                    && unindexed.putIfAbsent(new Bytes(0, key), Optional.ofNullable(before)) == null) {
                unindexedBytes += CHANGE_HEAP_BYTES + bytesOf(key, before);
            }
        }
    }

    @Override
    public Iterator<RawRows.Row> rawRows() {
        Iterator<Pair> all = from(DiskMap.start());
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return all.hasNext();
            }

            @Override
            public RawRows.Row next() {
                Pair row = all.next();
                return new RawRows.Row(RowKeys.encoded(row.key()), new ByteSource(row.value()));
            }
        };
    }

    @Override
    public void drain(BiConsumer<ByteSource, ByteSource> taker) {
        changeAll().forEachRemaining(row -> {
            taker.accept(RowKeys.encoded(row.key()), new ByteSource(row.value()));
            write(row.key(), row.value(), null);
        });
    }

    @Override
    public void rewrite(BiFunction<ByteSource, ByteSource, byte[]> change) {
        changeAll()
                .forEachRemaining(row -> write(
                        row.key(), row.value(), change.apply(RowKeys.encoded(row.key()), new ByteSource(row.value()))));
    }

    private Iterator<Pair> changeAll() {
        if (MOVED_ROW_FACTOR * bytesInMemory() > Runtime.getRuntime().maxMemory()) {
            throw new WeirException("A table on disk has " + size + " rows, which are too many to convert or rename"
                    + " in this heap. Raise -Xmx for the upgrade, or copy them to a new table with a program.");
        }
        keepIndexes(Map.of());
        return from(DiskMap.start());
    }
}
