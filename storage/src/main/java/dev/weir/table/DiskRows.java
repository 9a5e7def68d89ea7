package dev.weir.table;

import dev.weir.Index;
import dev.weir.Page;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.codec.ByteSink;
import dev.weir.codec.Codec;
import dev.weir.disk.DiskIndex;
import dev.weir.disk.DiskMap;
import dev.weir.disk.IndexKeys;
import dev.weir.disk.RowKeys;
import dev.weir.disk.SortedFile.Pair;
import dev.weir.spec.CodecSpec;
import dev.weir.spec.RangeSpec;
import dev.weir.table.undo.UndoLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The types and indexes of a {@link DiskTable}. Rows are scanned in the order of their stored keys.
 *
 * <p>An index is kept from one open to the next, unless its {@linkplain IndexKeys#identity identity} has changed or it
 * disagrees with the rows: with all of them, or with a sample if it has a version. Each row that it leads to is checked
 * against it as well.
 */
final class DiskRows<K, V> implements Rows<K, V> {
    private static final int SAMPLED_ROWS = 256;
    private static final int REMEMBERED_PAGES = 64;

    private record Declared<K, V, I>(Index<K, V, I> index, IndexKeys<K, V, I> keys, DiskIndex stored) {
        DiskMap map() {
            return stored.map;
        }
    }

    /** Goes through keys of rows as they were when it began. It reads them as it goes, or all before the first write. */
    private static final class Visit {
        Iterator<Pair> rest;

        Visit(Iterator<Pair> rest) {
            this.rest = rest;
        }
    }

    private final String name;
    private final DiskTable table;
    private final UndoLog undo;
    private final List<CodecSpec<?>> codecs;
    private final Codec<K> keyCodec;
    private final Codec<V> valueCodec;
    private final List<Declared<K, V, ?>> indexes = new ArrayList<>();
    private final boolean indexesValues;
    private final List<Visit> readingVisits = new ArrayList<>();
    private final ByteSink scratch = new ByteSink();

    /** A page's place counts the rows before it. These are the keys at the last places that were given out. */
    private final Map<Integer, byte[]> pageStarts = new LinkedHashMap<>();

    DiskRows(
            Table<K, V> handle,
            List<Index<K, V, ?>> declared,
            List<CodecSpec<?>> codecs,
            DiskTable table,
            @Nullable DiskRows<?, ?> earlier,
            UndoLog undo) {
        this.table = table;
        this.undo = undo;
        name = handle.name();
        this.codecs = codecs;
        keyCodec = Codec.of(handle.keyType(), codecs);
        valueCodec = Codec.of(handle.valueType(), codecs);
        Map<String, DiskIndex> kept = new TreeMap<>();
        for (Index<K, V, ?> index : declared) {
            indexes.add(declare(
                    index, earlier != null && earlier.codecs.equals(codecs) && earlier.find(index) != null, kept));
        }
        table.keepIndexes(kept);
        indexesValues = !declared.stream().allMatch(Index::isOfKey);
    }

    private <I> Declared<K, V, I> declare(Index<K, V, I> index, boolean unchanged, Map<String, DiskIndex> kept) {
        IndexKeys<K, V, I> keys = new IndexKeys<>(index, keyCodec, codecs);
        String identity = keys.identity();
        DiskIndex stored = table.indexes.get(identity);
        Declared<K, V, I> declared = stored == null ? null : new Declared<>(index, keys, stored);
        if (declared == null || !(unchanged || catchUp(declared))) {
            declared = new Declared<>(index, keys, new DiskIndex(table.maps.create(), 0));
            undo.onRollback(declared.map()::drop);
            build(declared);
        }
        kept.put(identity, declared.stored());
        return declared;
    }

    /** Takes in the rows that were replayed, and says whether the index then agrees with the rows. */
    private boolean catchUp(Declared<K, V, ?> index) {
        try {
            table.unindexed.forEach((row, before) -> {
                byte[] key = row.array();
                move(index, key, entry(index, key, before.orElse(null)), entry(index, key, table.rows.get(key)));
            });
            return index.index().version().isEmpty()
                    ? agreesWithAll(index)
                    : agrees(index, false) && agrees(index, true);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable usersOwn) {
            // Building it anew says which row it is.
            return false;
        }
    }

    /** Nothing short of this shows that a function is the same: it may use another class, a captured value or a setting. */
    private boolean agreesWithAll(Declared<K, V, ?> index) {
        long checksum = 0;
        for (Iterator<Pair> rows = table.from(DiskMap.start()); rows.hasNext(); ) {
            Pair row = rows.next();
            checksum += DiskIndex.checksumOf(entry(index, row.key(), row.value()));
        }
        return checksum == index.stored().checksum();
    }

    /** Moves a row that was replayed to its places in the indexes. Says whether the user's code let it. */
    boolean reindex(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        try {
            indexes.forEach(index -> move(index, key, entry(index, key, before), entry(index, key, after)));
            return true;
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable usersOwn) {
            return false;
        }
    }

    private boolean agrees(Declared<K, V, ?> index, boolean descending) {
        int some = Math.min(SAMPLED_ROWS, table.atOnce());
        for (Pair row : table.rows.read(DiskMap.start(), DiskMap.end(), descending, some)) {
            byte[] entry = entry(index, row.key(), row.value());
            if (entry != null && index.map().get(entry) == null) {
                return false;
            }
        }
        for (Pair entry : index.map().read(DiskMap.start(), DiskMap.end(), descending, some)) {
            byte[] key = IndexKeys.rowKey(entry);
            if (!Arrays.equals(entry.key(), entry(index, key, table.rows.get(key)))) {
                return false;
            }
        }
        return true;
    }

    private void build(Declared<K, V, ?> index) {
        table.from(DiskMap.start()).forEachRemaining(row -> {
            byte[] entry;
            try {
                entry = entry(index, row.key(), row.value());
            } catch (OutOfMemoryError e) {
                throw e;
            } catch (Throwable e) {
                throw MemoryRows.cannotIndex(name, keyCodec.text(keyOf(row.key())), e);
            }
            index.stored().swap(row.key(), null, entry);
            index.map().writeIfLarge();
        });
        index.map().filled();
    }

    private byte @Nullable [] entry(Declared<K, V, ?> index, byte[] key, byte @Nullable [] value) {
        return value == null ? null : index.keys().of(keyOf(key), valueCodec.decode(value), key);
    }

    private void move(Declared<K, V, ?> index, byte[] key, byte @Nullable [] from, byte @Nullable [] to) {
        if (!Arrays.equals(from, to)) {
            index.stored().swap(key, from, to);
            undo.onRollback(() -> index.stored().swap(key, to, from));
        }
    }

    @Override
    public @Nullable V get(K key) {
        byte[] value = table.rows.get(stored(key));
        return value == null ? null : valueCodec.decode(value);
    }

    @Override
    public boolean contains(K key) {
        return table.rows.get(stored(key)) != null;
    }

    @Override
    public int put(K key, V value) {
        byte[] stored = stored(key);
        MemoryRows.encodeValue(name, valueCodec, value, scratch);
        byte[] after = scratch.toByteArray();
        byte[] before = table.rows.get(stored);
        if (before == null && size() == Integer.MAX_VALUE) {
            throw MemoryRows.refusal(name, "row", "It has 2,147,483,647 already.", null);
        }
        write(key, stored, before, value, after);
        return stored.length - 1 + after.length;
    }

    @Override
    public boolean delete(K key) {
        byte[] stored = stored(key);
        byte[] before = table.rows.get(stored);
        if (before != null) {
            write(key, stored, before, null, null);
        }
        return before != null;
    }

    /** Whatever can fail does so before anything has changed. */
    private void write(K key, byte[] stored, byte @Nullable [] before, @Nullable V value, byte @Nullable [] after) {
        List<Declared<K, V, ?>> moving = before != null && after != null && !indexesValues ? List.of() : indexes;
        V old = before == null || moving.isEmpty() ? null : valueCodec.decode(before);
        List<byte @Nullable []> entries = new ArrayList<>(2 * moving.size());
        for (Declared<K, V, ?> index : moving) {
            entries.add(old == null ? null : index.keys().of(key, old, stored));
            entries.add(value == null ? null : index.keys().of(key, value, stored));
        }
        readingVisits.forEach(DiskRows::readToEnd);
        readingVisits.clear();
        table.write(stored, before, after);
        for (int i = 0; i < moving.size(); i++) {
            move(moving.get(i), stored, entries.get(2 * i), entries.get(2 * i + 1));
        }
    }

    private static void readToEnd(Visit visit) {
        List<Pair> rest = new ArrayList<>();
        visit.rest.forEachRemaining(row -> rest.add(new Pair(row.key(), DiskMap.start())));
        visit.rest = rest.iterator();
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public long bytes() {
        return table.liveBytes();
    }

    @Override
    public boolean hasChanges() {
        return table.hasChanges();
    }

    @Override
    @SuppressWarnings("unchecked") // Its class is checked first.
    public void prefetch(@Nullable Object[] keys, int count) {
        for (int i = 0; i < count && table.maps.fetches.isSlow(); i++) {
            Object key = keys[i];
            try {
                if (key != null && keyCodec.isInstance(key)) {
                    table.rows.prefetch(stored((K) key));
                }
            } catch (IllegalArgumentException noKey) {
                // The guess was wrong.
            }
        }
    }

    @Override
    public List<Row<K, V>> scan(LongSupplier room) {
        return list(table.from(DiskMap.start()), Integer.MAX_VALUE, this::decode, room);
    }

    private List<Row<K, V>> list(Iterator<Pair> pairs, int limit, Function<Pair, Row<K, V>> rowOf, LongSupplier room) {
        List<Row<K, V>> rows = new ArrayList<>();
        long bytes = 0;
        long allowed = MemoryRows.MODEST_LIST_BYTES;
        while (rows.size() < limit && pairs.hasNext()) {
            Row<K, V> row = rowOf.apply(pairs.next());
            bytes += MemoryRows.LISTED_ROW_BYTES + keyCodec.heapBytes(row.key()) + valueCodec.heapBytes(row.value());
            allowed = bytes > allowed ? room.getAsLong() : allowed;
            if (bytes > allowed) {
                throw MemoryRows.tooLong(name, "over " + rows.size());
            }
            rows.add(row);
        }
        return rows;
    }

    @Override
    public Page<K, V> page(int from, int limit) {
        MemoryRows.checkPage(from, limit);
        byte[] start = pageStarts.get(from);
        Iterator<Pair> rest = table.from(start == null ? DiskMap.start() : start);
        for (int skipped = 0; start == null && skipped < from && rest.hasNext(); skipped++) {
            rest.next();
        }
        List<Row<K, V>> rows = new ArrayList<>();
        for (long bytes = 0; rest.hasNext(); ) {
            Pair row = rest.next();
            if (rows.size() >= limit || bytes >= MemoryRows.MAX_PAGE_BYTES) {
                if (pageStarts.size() >= REMEMBERED_PAGES) {
                    pageStarts.remove(pageStarts.keySet().iterator().next());
                }
                pageStarts.put(from + rows.size(), row.key());
                return new Page<>(rows, OptionalInt.of(from + rows.size()));
            }
            bytes += row.value().length;
            rows.add(decode(row));
        }
        return new Page<>(rows, OptionalInt.empty());
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        visit(table.from(DiskMap.start()), action);
    }

    @Override
    public <I> void forEach(Index<K, V, I> index, Range<I> range, BiConsumer<? super K, ? super V> action) {
        Declared<K, V, I> declared = ordered(index);
        Iterator<Pair> entries = within(declared, (RangeSpec<I>) range);
        visit(
                new Iterator<>() {
                    private int left = ((RangeSpec<I>) range).maxRows();

                    @Override
                    public boolean hasNext() {
                        return left > 0 && entries.hasNext();
                    }

                    @Override
                    public Pair next() {
                        left--;
                        return rowAt(declared, entries.next());
                    }
                },
                action);
    }

    private void visit(Iterator<Pair> rows, BiConsumer<? super K, ? super V> action) {
        Visit visit = new Visit(rows);
        readingVisits.add(visit);
        try {
            while (visit.rest.hasNext()) {
                Pair row = visit.rest.next();
                byte[] value = readingVisits.contains(visit) ? row.value() : table.rows.get(row.key());
                if (value != null) {
                    action.accept(keyOf(row.key()), valueCodec.decode(value));
                }
            }
        } finally {
            readingVisits.remove(visit);
        }
    }

    @Override
    public <I> List<Row<K, V>> find(Index<K, V, I> index, I value, LongSupplier room) {
        Declared<K, V, I> declared = declared(index);
        return list(under(declared, value), Integer.MAX_VALUE, entry -> decode(rowAt(declared, entry)), room);
    }

    @Override
    public <I> int count(Index<K, V, I> index, I value) {
        int count = 0;
        for (Iterator<Pair> entries = under(declared(index), value); entries.hasNext(); entries.next()) {
            count++;
        }
        return count;
    }

    private <I> Iterator<Pair> under(Declared<K, V, I> index, I value) {
        byte[] prefix = index.keys().prefix(MemoryRows.sought(name, index.index(), value));
        return index.map().iterator(prefix, DiskMap.afterAllOf(prefix), false, Integer.MAX_VALUE);
    }

    @Override
    public <I> List<Row<K, V>> range(Index<K, V, I> index, Range<I> range, LongSupplier room) {
        Declared<K, V, I> declared = ordered(index);
        RangeSpec<I> spec = (RangeSpec<I>) range;
        return list(within(declared, spec), spec.maxRows(), entry -> decode(rowAt(declared, entry)), room);
    }

    private <I> Iterator<Pair> within(Declared<K, V, I> index, RangeSpec<I> range) {
        RangeSpec.Bound<I> lower = range.lower();
        RangeSpec.Bound<I> upper = range.upper();
        return index.map()
                .iterator(
                        lower == null ? DiskMap.start() : bound(index, lower.value(), !lower.inclusive()),
                        upper == null ? DiskMap.end() : bound(index, upper.value(), upper.inclusive()),
                        range.isDescending(),
                        range.maxRows());
    }

    /** The key before the entries with this value, or after them. */
    private <I> byte[] bound(Declared<K, V, I> index, I value, boolean after) {
        byte[] prefix = index.keys().prefix(value);
        return after ? DiskMap.afterAllOf(prefix) : prefix;
    }

    @Override
    public <I> @Nullable Row<K, V> first(Index<K, V, I> index) {
        Declared<K, V, I> declared = ordered(index);
        Pair entry = declared.map().first();
        return entry == null ? null : decode(rowAt(declared, entry));
    }

    private Pair rowAt(Declared<K, V, ?> index, Pair entry) {
        byte[] key = IndexKeys.rowKey(entry);
        byte[] value = table.rows.get(key);
        if (value == null || !Arrays.equals(entry.key(), entry(index, key, value))) {
            throw table.maps.fail(
                    "has a row of table \"" + name + "\" where the function of index \"" + index.index()
                            + "\" no longer puts it",
                    null);
        }
        return new Pair(key, value);
    }

    @Override
    public Codec<K> keyCodec() {
        return keyCodec;
    }

    private Row<K, V> decode(Pair row) {
        return new Row<>(keyOf(row.key()), valueCodec.decode(row.value()));
    }

    private K keyOf(byte[] stored) {
        return keyCodec.read(RowKeys.encoded(stored));
    }

    private byte[] stored(K key) {
        scratch.clear();
        try {
            keyCodec.write(key, scratch);
        } catch (IllegalArgumentException e) {
            throw MemoryRows.badKey(name, key, e);
        }
        if (scratch.size() > MAX_KEY_BYTES) {
            throw MemoryRows.longKey(name);
        }
        return RowKeys.of(scratch.array(), 0, scratch.size());
    }

    private @Nullable Declared<K, V, ?> find(Index<?, ?, ?> index) {
        for (int i = 0; i < indexes.size(); i++) {
            if (indexes.get(i).index().equals(index)) {
                return indexes.get(i);
            }
        }
        return null;
    }

    @SuppressWarnings("unchecked") // Indexes that are equal have one type.
    private <I> Declared<K, V, I> declared(Index<K, V, I> index) {
        Declared<K, V, ?> declared = find(index);
        if (declared == null) {
            throw MemoryRows.undeclared(name, index);
        }
        return (Declared<K, V, I>) declared;
    }

    private <I> Declared<K, V, I> ordered(Index<K, V, I> index) {
        Declared<K, V, I> declared = declared(index);
        if (!index.isOrdered()) {
            throw MemoryRows.unordered(name, index);
        }
        return declared;
    }
}
