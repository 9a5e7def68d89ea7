package dev.weir.table;

import dev.weir.Index;
import dev.weir.Page;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.codec.Codec;
import dev.weir.spec.CodecSpec;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A table whose rows may move between the heap and the disk at a seal, while its users keep this object. */
final class MovableRows<K, V> implements Rows<K, V> {
    final int code;
    final Table<K, V> table;

    private final List<Index<K, V, ?>> indexes;
    private final List<CodecSpec<?>> codecs;
    private Rows<K, V> rows;

    MovableRows(
            int code, Table<K, V> table, List<Index<K, V, ?>> indexes, List<CodecSpec<?>> codecs, StoredTable place) {
        this.code = code;
        this.codecs = codecs;
        this.table = table;
        this.indexes = indexes;
        rows = openOn(place);
    }

    Rows<K, V> openOn(StoredTable place) {
        return place.open(table, indexes, codecs);
    }

    void movedTo(StoredTable place) {
        rows = openOn(place);
    }

    @Override
    public @Nullable V get(K key) {
        return rows.get(key);
    }

    @Override
    public boolean contains(K key) {
        return rows.contains(key);
    }

    @Override
    public int put(K key, V value) {
        return rows.put(key, value);
    }

    @Override
    public boolean delete(K key) {
        return rows.delete(key);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long bytes() {
        return rows.bytes();
    }

    @Override
    public boolean hasChanges() {
        return rows.hasChanges();
    }

    @Override
    public void prefetch(@Nullable Object[] keys, int count) {
        rows.prefetch(keys, count);
    }

    @Override
    public List<Row<K, V>> scan(LongSupplier room) {
        return rows.scan(room);
    }

    @Override
    public Page<K, V> page(int from, int limit) {
        return rows.page(from, limit);
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        rows.forEach(action);
    }

    @Override
    public <I> void forEach(Index<K, V, I> index, Range<I> range, BiConsumer<? super K, ? super V> action) {
        rows.forEach(index, range, action);
    }

    @Override
    public <I> List<Row<K, V>> find(Index<K, V, I> index, I value, LongSupplier room) {
        return rows.find(index, value, room);
    }

    @Override
    public <I> int count(Index<K, V, I> index, I value) {
        return rows.count(index, value);
    }

    @Override
    public <I> List<Row<K, V>> range(Index<K, V, I> index, Range<I> range, LongSupplier room) {
        return rows.range(index, range, room);
    }

    @Override
    public <I> @Nullable Row<K, V> first(Index<K, V, I> index) {
        return rows.first(index);
    }

    @Override
    public Codec<K> keyCodec() {
        return rows.keyCodec();
    }
}
