package dev.weir.table;

import dev.weir.codec.ByteSink;
import dev.weir.codec.Codec;
import dev.weir.codec.SortKey;
import dev.weir.spec.RangeSpec;
import dev.weir.table.undo.LongStack;
import dev.weir.table.undo.UndoLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rows sorted by value, then by key, then by id: a B-tree of two levels whose leaves hold {@link SortKey}s, with no
 * object per row. A row's link is its leaf's number.
 *
 * <p>A place is a leaf's position in the high half of a long and an entry in the low. Any change makes places stale.
 */
final class OrderedIndex<K, I> implements RowIndex<K, I> {
    /** A leaf looks for a neighbour to join whenever it has lost so many entries, from half full down. */
    private static final int MERGE_STEP = Leaf.MAX_ENTRIES / 8;

    private interface Target {
        boolean comesAfter(Leaf leaf, int entry);
    }

    private final SortKey<I> valueOrder;
    private final SortKey<K> keyOrder;
    private final Slots slots;
    private final int column;
    private final UndoLog undo;
    private final int signature;

    /** There is always a leaf, and only a sole one can be empty. */
    private final List<Leaf> leaves = new ArrayList<>();

    private final Numbered<Leaf> numbered = new Numbered<>();
    private final ByteSink prepared = new ByteSink();
    private final ByteSink bound = new ByteSink();

    /** Where the key begins in the prepared entry, or -1 if the row is left out. */
    private int preparedKey;

    private long leafBytes;

    OrderedIndex(Codec<I> codec, Codec<K> keyCodec, Slots slots, int column, UndoLog undo) {
        this.slots = slots;
        this.column = column;
        this.undo = undo;
        valueOrder = codec.sortKey().orElseThrow();
        keyOrder = keyCodec.sortKey().orElseGet(() -> SortKey.arbitrary(keyCodec));
        signature = undo.enrol(this);
        addLeaf(0);
    }

    @Override
    public int column() {
        return column;
    }

    @Override
    public void prepare(K key, @Nullable I value) {
        prepared.clear();
        preparedKey = -1;
        if (value != null) {
            valueOrder.write(value, prepared);
            preparedKey = prepared.size();
            keyOrder.write(key, prepared);
        }
    }

    @Override
    public void apply(long row) {
        if (preparedKey < 0) {
            remove(row);
            return;
        }
        long link = slots.link(row, column);
        if (link == ABSENT) {
            note(row, false);
        } else {
            Leaf leaf = numbered.get(link);
            int entry = leaf.entryOf(row);
            if (Arrays.equals(leaf.bytes, leaf.valueAt(entry), leaf.keyAt(entry), prepared.array(), 0, preparedKey)) {
                return;
            }
            leave(leaf, entry);
        }
        add(row);
    }

    @Override
    public void add(long row) {
        if (preparedKey >= 0) {
            insert(row, prepared.array(), 0, preparedKey, prepared.size());
        }
    }

    @Override
    public void remove(long row) {
        long link = slots.link(row, column);
        if (link != ABSENT) {
            Leaf leaf = numbered.get(link);
            leave(leaf, leaf.entryOf(row));
        }
    }

    private void leave(Leaf leaf, int entry) {
        long row = leaf.rows[entry];
        if (undo.isRecording()) {
            undo.pushBytes(leaf.bytes, leaf.valueAt(entry), leaf.endOf(entry) - leaf.valueAt(entry));
            undo.push(leaf.keyAt(entry) - leaf.valueAt(entry));
        }
        note(row, true);
        boolean sparse = leaf.size <= Leaf.MAX_ENTRIES / 2 && leaf.size % MERGE_STEP == 1 && leaves.size() > 1;
        slots.setLink(row, column, ABSENT);
        leafBytes -= leaf.heapBytes();
        leaf.remove(entry);
        leafBytes += leaf.heapBytes();
        if (sparse) {
            merge(leaf);
        }
    }

    private void note(long row, boolean wasPresent) {
        if (undo.isRecording()) {
            undo.push(wasPresent ? 1 : 0);
            undo.push(row);
            undo.sign(signature);
        }
    }

    @Override
    public void undoLast() {
        long row = undo.pop();
        boolean wasPresent = undo.pop() != 0;
        remove(row);
        if (wasPresent) {
            int valueLength = undo.popInt();
            int length = undo.popInt();
            int from = undo.popBytes(length);
            insert(row, undo.array(), from, from + valueLength, from + length);
        }
    }

    private void insert(long row, byte[] bytes, int from, int keyFrom, int to) {
        long place = seek((leaf, entry) -> {
            int order = valueOrder.compare(leaf.bytes, leaf.valueAt(entry), leaf.keyAt(entry), bytes, from, keyFrom);
            if (order == 0) {
                order = keyOrder.compare(leaf.bytes, leaf.keyAt(entry), leaf.endOf(entry), bytes, keyFrom, to);
            }
            return order < 0 || (order == 0 && leaf.rows[entry] < row);
        });
        Leaf leaf = leaves.get(position(place));
        int entry = entry(place);
        if (leaf.isFull()) {
            // Rows that arrive in order leave full leaves behind them.
            int kept = place == end() ? leaf.size : leaf.size / 2;
            Leaf upper = addLeaf(position(place) + 1);
            move(leaf, kept, upper);
            if (entry >= kept) {
                leaf = upper;
                entry -= kept;
            }
        }
        leafBytes -= leaf.heapBytes();
        leaf.insert(entry, row, bytes, from, keyFrom, to);
        leafBytes += leaf.heapBytes();
        slots.setLink(row, column, leaf.number);
    }

    /** Puts a new leaf at a position. */
    private Leaf addLeaf(int position) {
        Leaf leaf = new Leaf();
        leaf.number = numbered.add(leaf);
        leafBytes += leaf.heapBytes();
        leaves.add(position, leaf);
        if (position > 0) {
            leaf.position = leaves.get(position - 1).position + 1;
        }
        return leaf;
    }

    private void merge(Leaf leaf) {
        int position = positionOf(leaf);
        if (leaf.size == 0 || (position > 0 && leaves.get(position - 1).canAbsorb(leaf))) {
            absorb(position);
        } else if (position > 0 && position + 1 < leaves.size() && leaf.canAbsorb(leaves.get(position + 1))) {
            absorb(position + 1);
        }
    }

    /** Searches outward from where the leaf was last seen. Unlike a search by its entries, that runs no compareTo. */
    private int positionOf(Leaf leaf) {
        int last = leaves.size() - 1;
        int seen = leaves.get(0) == leaf ? 0 : Math.min(leaf.position, last);
        for (int distance = 0; ; distance++) {
            int above = Math.min(last, seen + distance);
            int below = Math.max(0, seen - distance);
            if (leaves.get(above) == leaf || leaves.get(below) == leaf) {
                leaf.position = leaves.get(above) == leaf ? above : below;
                return leaf.position;
            }
        }
    }

    /** Drops a leaf, whose entries go to the one before. */
    private void absorb(int position) {
        Leaf leaf = leaves.remove(position);
        if (leaf.size > 0) {
            move(leaf, 0, leaves.get(position - 1));
        }
        numbered.remove(leaf.number);
        leafBytes -= leaf.heapBytes();
    }

    private void move(Leaf source, int first, Leaf target) {
        slots.prefetch(source.rows, first, source.size);
        for (int entry = first; entry < source.size; entry++) {
            slots.setLink(source.rows[entry], column, target.number);
        }
        leafBytes -= target.heapBytes();
        source.moveTo(target, first);
        leafBytes += target.heapBytes();
    }

    @Override
    public int count(I value) {
        long from = seek(value, false);
        long to = seek(value, true);
        int count = entry(to) - entry(from);
        for (int position = position(from); position < position(to); position++) {
            count += leaves.get(position).size;
        }
        return count;
    }

    @Override
    public void find(I value, LongStack rows) {
        collect(seek(value, false), seek(value, true), false, Integer.MAX_VALUE, rows);
    }

    void range(RangeSpec<I> range, LongStack rows) {
        RangeSpec.Bound<I> lower = range.lower();
        RangeSpec.Bound<I> upper = range.upper();
        long from = lower == null ? place(0, 0) : seek(lower.value(), !lower.inclusive());
        long to = upper == null ? end() : seek(upper.value(), upper.inclusive());
        collect(from, to, range.isDescending(), range.maxRows(), rows);
    }

    /** The lowest row, or {@link RowIds#NONE}. */
    long first() {
        Leaf leaf = leaves.get(0);
        return leaf.size == 0 ? RowIds.NONE : leaf.rows[0];
    }

    /** Adds the rows from one place up to, but without, another. */
    private void collect(long from, long to, boolean descending, int maxRows, LongStack rows) {
        int left = maxRows;
        for (int step = 0; left > 0 && step <= position(to) - position(from); step++) {
            int position = descending ? position(to) - step : position(from) + step;
            Leaf leaf = leaves.get(position);
            int low = position == position(from) ? entry(from) : 0;
            int high = position == position(to) ? entry(to) : leaf.size;
            for (int i = 0; left > 0 && i < high - low; i++, left--) {
                rows.push(leaf.rows[descending ? high - 1 - i : low + i]);
            }
        }
    }

    /** The place before the rows with this value, or after them. */
    private long seek(I value, boolean after) {
        bound.clear();
        valueOrder.write(value, bound);
        return seek((leaf, entry) ->
                valueOrder.compare(leaf.bytes, leaf.valueAt(entry), leaf.keyAt(entry), bound.array(), 0, bound.size())
                        < (after ? 1 : 0));
    }

    /** The place after all entries that the target comes after. The end is tried first, since times mostly rise. */
    private long seek(Target target) {
        Leaf leaf = leaves.get(leaves.size() - 1);
        if (leaf.size == 0 || target.comesAfter(leaf, leaf.size - 1)) {
            return end();
        }
        int position = 0;
        for (int last = leaves.size() - 1; position < last; ) {
            int middle = (position + last + 1) >>> 1;
            if (target.comesAfter(leaves.get(middle), 0)) {
                position = middle;
            } else {
                last = middle - 1;
            }
        }
        leaf = leaves.get(position);
        leaf.position = position;
        int entry = 0;
        for (int last = leaf.size; entry < last; ) {
            int middle = (entry + last) >>> 1;
            if (target.comesAfter(leaf, middle)) {
                entry = middle + 1;
            } else {
                last = middle;
            }
        }
        return place(position, entry);
    }

    private long end() {
        return place(leaves.size() - 1, leaves.get(leaves.size() - 1).size);
    }

    @Override
    public long heapBytes() {
        return leafBytes + numbered.heapBytes();
    }

    private static long place(int position, int entry) {
        return (long) position << Integer.SIZE | entry;
    }

    private static int position(long place) {
        return (int) (place >>> Integer.SIZE);
    }

    private static int entry(long place) {
        return (int) place;
    }
}
