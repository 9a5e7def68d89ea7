package dev.weir.table;

import static dev.weir.table.RowIds.LOWEST;
import static dev.weir.table.RowIds.NONE;

import dev.weir.Index;
import dev.weir.Page;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.spec.CodecSpec;
import dev.weir.spec.RangeSpec;
import dev.weir.table.undo.LongStack;
import dev.weir.table.undo.UndoLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The types and indexes of a {@link MemoryTable}. Rows are scanned in the order of their ids. */
final class MemoryRows<K, V> implements Rows<K, V> {
    static final int MAX_PAGE_BYTES = 1 << 20;
    private static final int MAX_PAGE_GAPS = 100_000;

    /** A page begins at the top bits of an id, less so many rows that have them, whose count takes the low bits. */
    private static final int MAX_SKIPPED = 31;

    /** A list of rows that take less than this as they are stored is made without asking for room. */
    static final int MODEST_LIST_BYTES = 64 << 10;

    private static final int SAMPLED_ROWS = 32;
    static final int LISTED_ROW_BYTES = 56;

    /** So few rows are decoded sooner than their bytes are copied for later. */
    private static final int FEW_ROWS = 8;

    /** Keys whose bytes are a number below this have a short cut to their value, if that is kept as an object. */
    private static final int SHORT_CUTS = 512;

    private static final HotRow[] NO_SHORT_CUTS = {};
    private static final LongStack NO_ROWS = new LongStack();

    private record Declared<K, V, I>(Index<K, V, I> index, RowIndex<K, I> rows) {
        void prepare(K key, V value) {
            rows.prepare(key, index.valueOf(key, value));
        }
    }

    private final String name;
    private final MemoryTable table;
    private final Slots slots;
    private final List<CodecSpec<?>> codecs;
    private final Codec<K> keyCodec;
    private final Codec<V> valueCodec;
    private final KeyIds<K> keys;
    private final UndoLog undo;
    private final List<Declared<K, V, ?>> indexes = new ArrayList<>();

    /** Whether a value may be encoded late, which needs a type whose encoding cannot fail, and no index to keep up. */
    private final boolean overwritable;

    /** Whether a new value can move a row in an index. */
    private final boolean indexesValues;

    private final ByteSink lateBytes = new ByteSink();
    private final ByteSink valueBytes = new ByteSink();
    private final LongStack soon = new LongStack();

    /** The rows of the last long list, and how many of them have since been written in its order. */
    private LongStack listed = NO_ROWS;

    private int followed;
    private @Nullable HotRow[] shortCuts = NO_SHORT_CUTS;

    /** It takes over those indexes of the earlier rows that are still the same, and builds the rest. */
    MemoryRows(
            Table<K, V> handle,
            List<Index<K, V, ?>> declared,
            List<CodecSpec<?>> codecs,
            MemoryTable table,
            @Nullable MemoryRows<?, ?> earlier,
            UndoLog undo) {
        this.table = table;
        this.undo = undo;
        name = handle.name();
        slots = table.slots;
        this.codecs = codecs;
        keyCodec = Codec.of(handle.keyType(), codecs);
        valueCodec = Codec.of(handle.valueType(), codecs);
        keys = new KeyIds<>(keyCodec, slots, false);
        List<Declared<K, V, ?>> fresh = new ArrayList<>();
        for (Index<K, V, ?> index : declared) {
            indexes.add(declare(index, earlier, fresh, undo));
        }
        if (!fresh.isEmpty()) {
            table.forEach(id -> indexStored(id, fresh));
        }
        indexesValues = !declared.stream().allMatch(Index::isOfKey);
        overwritable = !indexesValues && valueCodec.isScalar();
    }

    @SuppressWarnings("unchecked") // Indexes that are alike have one type.
    private <I> Declared<K, V, I> declare(
            Index<K, V, I> index, @Nullable MemoryRows<?, ?> earlier, List<Declared<K, V, ?>> fresh, UndoLog undo) {
        if (earlier != null && earlier.codecs.equals(codecs)) {
            for (Declared<?, ?, ?> old : earlier.indexes) {
                if (old.index().equals(index)) {
                    return new Declared<>(index, (RowIndex<K, I>) old.rows());
                }
            }
        }
        Codec<I> codec = Codec.of(index.type(), codecs);
        int column = table.takeColumn();
        RowIndex<K, I> rows = index.isOrdered()
                ? new OrderedIndex<>(codec, keyCodec, slots, column, undo)
                : new HashIndex<>(codec, slots, column, undo);
        undo.either(() -> {}, () -> table.dismiss(rows));
        Declared<K, V, I> made = new Declared<>(index, rows);
        fresh.add(made);
        return made;
    }

    private void indexStored(long id, List<Declared<K, V, ?>> into) {
        Row<K, V> row = rowAt(id);
        try {
            into.forEach(index -> index.prepare(row.key(), row.value()));
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable e) {
            throw cannotIndex(name, keyCodec.text(row.key()), e);
        }
        into.forEach(index -> index.rows().add(id));
    }

    List<RowIndex<?, ?>> indexes() {
        return indexes.stream().<RowIndex<?, ?>>map(Declared::rows).toList();
    }

    long indexBytes() {
        long bytes = listed.heapBytes() + (long) Integer.BYTES * shortCuts.length;
        for (int i = 0; i < indexes.size(); i++) {
            bytes += indexes.get(i).rows().heapBytes();
        }
        return bytes;
    }

    void trim() {
        listed = NO_ROWS;
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).rows().trim();
        }
    }

    void forgetLastKey() {
        keys.forget();
    }

    boolean hasImmutableValues() {
        return valueCodec.isImmutable();
    }

    /** The bytes of a value that was passed to {@link MemoryTable#overwrite}. */
    @SuppressWarnings("unchecked")
    ByteSink encodeLate(Object value) {
        lateBytes.clear();
        valueCodec.write((V) value, lateBytes);
        return lateBytes;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable V get(K key) {
        HotRow hot = byShortCut(key);
        return hot != null ? (V) hot.value : search(key);
    }

    private @Nullable HotRow byShortCut(K key) {
        long number = shortCuts.length == 0 ? -1 : keyCodec.toVarint(key);
        HotRow hot = number >= 0 && number < shortCuts.length ? shortCuts[(int) number] : null;
        return hot != null && hot.value != null ? hot : null;
    }

    private @Nullable V search(K key) {
        V value = slots.seek(idOf(key)) ? value() : null;
        if (value != null && table.keepsObjects()) {
            addShortCut(key);
        }
        return value;
    }

    /** For the row at which the slots stand. */
    private void addShortCut(K key) {
        long number = keyCodec.toVarint(key);
        if (number >= 0 && number < SHORT_CUTS) {
            shortCuts = shortCuts.length == 0 ? new HotRow[SHORT_CUTS] : shortCuts;
            shortCuts[(int) number] = slots.hot();
        }
    }

    @Override
    public boolean contains(K key) {
        return table.isLive(idOf(key));
    }

    @Override
    public int put(K key, V value) {
        return overwritable && table.keepsObjects() && valueCodec.isInstance(value) && table.overwrite(hot(key), value)
                ? 0
                : write(idOf(key), key, value);
    }

    private @Nullable HotRow hot(K key) {
        HotRow hot = byShortCut(key);
        return hot != null || search(key) == null ? hot : slots.hot();
    }

    private int write(long id, K key, V value) {
        follow(id);
        encodeValue(name, valueCodec, value, valueBytes);
        int moving = indexes.isEmpty() || (!indexesValues && table.isLive(id)) ? 0 : indexes.size();
        for (int i = 0; i < moving; i++) {
            indexes.get(i).prepare(key, value);
        }
        int savepoint = undo.savepoint();
        table.put(id, keys, valueBytes);
        table.keep(value);
        int bytes = slots.encodedKeyLength() + valueBytes.size();
        valueBytes.clear();
        try {
            for (int i = 0; i < moving; i++) {
                indexes.get(i).rows().apply(id);
            }
        } catch (RuntimeException | Error fromCompareTo) {
            // The program may catch it and commit.
            undo.rollbackTo(savepoint);
            throw fromCompareTo;
        }
        return bytes;
    }

    @Override
    public boolean delete(K key) {
        long id = idOf(key);
        follow(id);
        if (!table.isLive(id)) {
            return false;
        }
        unindex(id);
        table.delete(id);
        return true;
    }

    void unindex(long id) {
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).rows().remove(id);
        }
    }

    /** Moves a row that was replayed to its places in the indexes. Says whether the user's code let it. */
    boolean reindex(long id) {
        if (indexes.isEmpty()) {
            return true;
        }
        try {
            Row<K, V> row = rowAt(id);
            indexes.forEach(index -> index.prepare(row.key(), row.value()));
            indexes.forEach(index -> index.rows().apply(id));
            return true;
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable usersOwn) {
            return false;
        }
    }

    /** A program that writes the rows of a list one by one has the next ones fetched ahead of it. */
    private void follow(long id) {
        if (followed < listed.size() && listed.get(followed) == id) {
            slots.prefetch(listed, followed++);
        }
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
    @SuppressWarnings("unchecked")
    public void prefetch(@Nullable Object[] likely, int count) {
        soon.clear();
        for (int i = 0; i < count; i++) {
            Object key = likely[i];
            if (key != null && keyCodec.isInstance(key)) {
                soon.push(keys.near((K) key));
            }
        }
        slots.prefetch(soon.array(), 0, soon.size());
    }

    @Override
    public List<Row<K, V>> scan(LongSupplier room) {
        // Ids are spread evenly, so the first rows are a fair sample.
        requireRoom(size(), firstRows(SAMPLED_ROWS), room);
        return rowsAt(firstRows(size()));
    }

    private LongStack firstRows(int count) {
        LongStack ids = new LongStack();
        for (long id = table.firstLive(LOWEST); id != NONE && ids.size() < count; id = table.liveAfter(id)) {
            ids.push(id);
        }
        return ids;
    }

    /** Running out of memory could strike any thread, so a list's size is reckoned beforehand, from a few of its rows. */
    private void requireRoom(int count, LongStack some, LongSupplier room) {
        if (count == 0 || count * (bytes() / size()) < MODEST_LIST_BYTES) {
            return;
        }
        long sampled = 0;
        long bytes = 0;
        for (int i = 0; i < some.size(); i += Math.max(1, some.size() / SAMPLED_ROWS)) {
            Row<K, V> row = rowAt(some.get(i));
            sampled++;
            bytes += LISTED_ROW_BYTES + keyCodec.heapBytes(row.key()) + valueCodec.heapBytes(row.value());
            bytes += slots.keyLength() + slots.valueLength();
        }
        if (bytes / sampled * count > room.getAsLong()) {
            throw tooLong(name, Integer.toString(count));
        }
    }

    @Override
    public Page<K, V> page(int from, int limit) {
        checkPage(from, limit);
        List<Row<K, V>> rows = new ArrayList<>();
        long bytes = 0;
        int gaps = 0;
        int prefix = from & ~MAX_SKIPPED;
        int passed = 0;
        for (long id = slots.first(LOWEST | (long) prefix << Integer.SIZE); id != NONE; id = slots.after(id)) {
            int top = (int) (id >>> Integer.SIZE) & Integer.MAX_VALUE & ~MAX_SKIPPED;
            passed = top == prefix ? passed : 0;
            prefix = top;
            boolean live = table.isLive(id);
            boolean full = gaps >= MAX_PAGE_GAPS || (live && (rows.size() >= limit || bytes >= MAX_PAGE_BYTES));
            if (full && prefix > from && passed < rows.size()) {
                // Writes can change the count, so rows with the same top bits stay on one page if they can.
                rows.subList(rows.size() - passed, rows.size()).clear();
                return new Page<>(rows, OptionalInt.of(prefix));
            }
            if (full && passed <= MAX_SKIPPED && prefix + passed > from) {
                return new Page<>(rows, OptionalInt.of(prefix + passed));
            }
            if (!live) {
                gaps++;
            } else if (prefix + Math.min(MAX_SKIPPED, passed++) >= from) {
                bytes += slots.valueLength();
                rows.add(rowAt(id));
            }
        }
        return new Page<>(rows, OptionalInt.empty());
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        table.forEach(id -> visit(id, action));
    }

    @Override
    public <I> void forEach(Index<K, V, I> index, Range<I> range, BiConsumer<? super K, ? super V> action) {
        LongStack found = within(index, range);
        for (int i = 0; i < found.size(); i++) {
            slots.prefetch(found, i);
            visit(found.get(i), action);
        }
    }

    private void visit(long id, BiConsumer<? super K, ? super V> action) {
        if (table.isLive(id)) {
            Row<K, V> row = rowAt(id);
            action.accept(row.key(), row.value());
        }
    }

    @Override
    public <I> List<Row<K, V>> find(Index<K, V, I> index, I value, LongSupplier room) {
        LongStack found = new LongStack();
        declared(index).find(sought(name, index, value), found);
        requireRoom(found.size(), found, room);
        return rowsAt(found);
    }

    @Override
    public <I> int count(Index<K, V, I> index, I value) {
        return declared(index).count(sought(name, index, value));
    }

    @Override
    public <I> List<Row<K, V>> range(Index<K, V, I> index, Range<I> range, LongSupplier room) {
        LongStack found = within(index, range);
        requireRoom(found.size(), found, room);
        return rowsAt(found);
    }

    private <I> LongStack within(Index<K, V, I> index, Range<I> range) {
        LongStack found = new LongStack();
        ordered(index).range((RangeSpec<I>) range, found);
        return found;
    }

    @Override
    public <I> @Nullable Row<K, V> first(Index<K, V, I> index) {
        long id = ordered(index).first();
        return id == NONE ? null : rowAt(id);
    }

    @Override
    public Codec<K> keyCodec() {
        return keyCodec;
    }

    private List<Row<K, V>> rowsAt(LongStack ids) {
        if (ids.size() > FEW_ROWS && !table.keepsObjects()) {
            listed = ids;
            followed = 0;
            return new RowList<>(ids, slots, keyCodec, valueCodec);
        }
        List<Row<K, V>> rows = new ArrayList<>(ids.size());
        for (int i = 0; i < ids.size(); i++) {
            rows.add(rowAt(ids.get(i)));
        }
        return rows;
    }

    private Row<K, V> rowAt(long id) {
        slots.seek(id);
        K key = RowIds.isNumber(id)
                ? keyCodec.fromVarint(RowIds.number(id))
                : keyCodec.read(new ByteSource(slots.bytes(), slots.keyOffset(), slots.keyLength()));
        return new Row<>(key, Objects.requireNonNull(value()));
    }

    /** The value of the row at which the slots stand, unless that is deleted. */
    @SuppressWarnings("unchecked")
    private @Nullable V value() {
        HotRow hot = slots.hot();
        return hot != null && hot.value != null ? (V) hot.value : decode();
    }

    private @Nullable V decode() {
        if (!table.isLive()) {
            return null;
        }
        V value = valueCodec.read(slots.value());
        table.keep(value);
        return value;
    }

    private long idOf(K key) {
        long id;
        try {
            id = keys.idOf(key);
        } catch (IllegalArgumentException e) {
            throw badKey(name, key, e);
        }
        if (id == NONE) {
            throw longKey(name);
        }
        return id;
    }

    static <V> void encodeValue(String name, Codec<V> valueCodec, V value, ByteSink valueBytes) {
        valueBytes.clear();
        try {
            valueCodec.write(value, valueBytes);
        } catch (IllegalArgumentException e) {
            throw refusal(name, "value", value == null ? "It is null. To remove a row, delete it." : e.getMessage(), e);
        }
        if (valueBytes.size() > MAX_VALUE_BYTES) {
            valueBytes.clear();
            throw refusal(name, "value", "It takes more than 16 MiB. Split it over several rows.", null);
        }
    }

    static void checkPage(int from, int limit) {
        if (from < 0 || limit < 1) {
            throw new IllegalArgumentException("A page starts at 0 or later, and has room for at least one row.");
        }
    }

    static WeirException cannotIndex(String name, String key, Throwable cause) {
        return new WeirException("Cannot index the stored row " + key + " of table \"" + name + "\": " + cause, cause);
    }

    static WeirException tooLong(String name, String count) {
        return new WeirException("A list of " + count + " rows of table \"" + name
                + "\" would not fit the heap. Visit them with forEach, or read them by page.");
    }

    static IllegalArgumentException badKey(String name, @Nullable Object key, IllegalArgumentException cause) {
        return refusal(name, "key", key == null ? "It is null. Give every row a key." : cause.getMessage(), cause);
    }

    static IllegalArgumentException longKey(String name) {
        return refusal(
                name,
                "key",
                "It takes more than 64 KiB. Use a short id as the key, and keep the rest in the value.",
                null);
    }

    static IllegalArgumentException refusal(String name, String what, @Nullable String why, @Nullable Throwable cause) {
        return new IllegalArgumentException("Table \"" + name + "\" cannot take this " + what + ". " + why, cause);
    }

    static <I> I sought(String name, Index<?, ?, I> index, @Nullable I value) {
        if (value == null) {
            throw misuse(name, index, "holds no rows under null. To find such rows, index them under some other value");
        }
        return value;
    }

    @SuppressWarnings("unchecked")
    private <I> RowIndex<K, I> declared(Index<K, V, I> index) {
        for (int i = 0; i < indexes.size(); i++) {
            if (indexes.get(i).index().equals(index)) {
                return (RowIndex<K, I>) indexes.get(i).rows();
            }
        }
        throw undeclared(name, index);
    }

    private <I> OrderedIndex<K, I> ordered(Index<K, V, I> index) {
        if (declared(index) instanceof OrderedIndex<K, I> ordered) {
            return ordered;
        }
        throw unordered(name, index);
    }

    static IllegalArgumentException undeclared(String name, Index<?, ?, ?> index) {
        return misuse(
                name, index, "is not declared. Keep it in a constant, and pass that to the composition's indexes(...)");
    }

    static IllegalArgumentException unordered(String name, Index<?, ?, ?> index) {
        return misuse(name, index, "has no order. Make it with orderedIndex(...)");
    }

    private static IllegalArgumentException misuse(String name, Index<?, ?, ?> index, String why) {
        return new IllegalArgumentException("Index \"" + index.name() + "\" of table \"" + name + "\" " + why + ".");
    }
}
