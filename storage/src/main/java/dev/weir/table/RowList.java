package dev.weir.table;

import dev.weir.Row;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.table.undo.LongStack;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are decoded as they are walked. It has a copy of their bytes, so later writes do not show, and any threads
 * may read it. It may be changed like any list, which first decodes all of it.
 */
final class RowList<K, V> extends AbstractList<Row<K, V>> implements RandomAccess {
    private final Codec<K> keyCodec;
    private final Codec<V> valueCodec;
    private final long[] ids;

    /** The bytes of each batch of rows, and where in those each row begins. */
    private final byte[][] batches;

    private final int[] offsets;

    /** Rows that their reader could change are decoded once, so that the change lasts. */
    private final @Nullable Object @Nullable [] decoded;

    private @Nullable List<Row<K, V>> changed;

    /** The rows must be live, with bytes that are up to date. It keeps the stack's array. */
    RowList(LongStack rows, Slots slots, Codec<K> keyCodec, Codec<V> valueCodec) {
        this.keyCodec = keyCodec;
        this.valueCodec = valueCodec;
        ids = rows.array();
        offsets = new int[rows.size()];
        batches = new byte[(rows.size() + Slots.BATCH - 1) / Slots.BATCH][];
        decoded = keyCodec.isImmutable() && valueCodec.isImmutable() ? null : new Object[rows.size()];
        ByteSink bytes = new ByteSink();
        for (int batch = 0; batch < batches.length; batch++) {
            batches[batch] =
                    copy(slots, batch * Slots.BATCH, Math.min(offsets.length, (batch + 1) * Slots.BATCH), bytes);
        }
    }

    private byte[] copy(Slots slots, int from, int to, ByteSink bytes) {
        slots.prefetch(ids, from, to);
        bytes.clear();
        for (int i = from; i < to; i++) {
            slots.seek(ids[i]);
            offsets[i] = bytes.size();
            bytes.append(slots.bytes(), slots.keyOffset(), slots.keyLength() + slots.valueLength());
        }
        return bytes.toByteArray();
    }

    @Override
    public int size() {
        return changed == null ? offsets.length : changed.size();
    }

    @Override
    @SuppressWarnings("unchecked")
    public Row<K, V> get(int index) {
        if (changed != null) {
            return changed.get(index);
        }
        Objects.checkIndex(index, offsets.length);
        if (decoded == null) {
            return decode(index);
        }
        synchronized (decoded) {
            Object row = decoded[index];
            if (row == null) {
                row = decode(index);
                decoded[index] = row;
            }
            return (Row<K, V>) row;
        }
    }

    private Row<K, V> decode(int index) {
        byte[] bytes = batches[index / Slots.BATCH];
        ByteSource source = new ByteSource(bytes, offsets[index], bytes.length - offsets[index]);
        K key = RowIds.isNumber(ids[index]) ? keyCodec.fromVarint(RowIds.number(ids[index])) : keyCodec.read(source);
        return new Row<>(key, valueCodec.read(source));
    }

    @Override
    public Row<K, V> set(int index, Row<K, V> row) {
        return changeable().set(index, row);
    }

    @Override
    public void add(int index, Row<K, V> row) {
        changeable().add(index, row);
        modCount++;
    }

    @Override
    public Row<K, V> remove(int index) {
        modCount++;
        return changeable().remove(index);
    }

    @Override
    public boolean removeIf(Predicate<? super Row<K, V>> filter) {
        modCount++;
        return changeable().removeIf(filter);
    }

    @Override
    protected void removeRange(int from, int to) {
        modCount++;
        changeable().subList(from, to).clear();
    }

    private List<Row<K, V>> changeable() {
        if (changed == null) {
            changed = new ArrayList<>(this);
        }
        return changed;
    }
}
