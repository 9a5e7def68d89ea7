package dev.weir.disk;

import dev.weir.disk.SortedFile.Pair;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One sorted map as the core sees it: layers of recent writes on the heap, over what the file has. Another thread puts
 * the older layers into the file. A layer stays until that is done, so it hides whatever is half written below it.
 *
 * <p>Every key is at least {@link #start} and below {@link #end}. No array is changed once it has been handed over.
 */
public final class DiskMap {
    private static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;
    private static final byte[] START = {};
    private static final byte[] END = {Byte.MAX_VALUE};
    private static final int LEAST_GAP = 8;
    private static final int MOST_GAPS = 256;
    private static final int MOST_AT_ONCE = 256;

    private final DiskMaps owner;
    private final int id;

    /** The oldest comes first, and the last takes the writes. */
    private final List<Layer> layers = new ArrayList<>();

    /** Ranges that are known to hold only removals. Without them, each look at a queue's head would pass all that has left. */
    private final NavigableMap<byte[], byte[]> gaps = new TreeMap<>(ORDER);

    private @Nullable Pair first;
    private boolean knowsFirst;

    /** Whether the file's mark may speak of it. Until then it may be written directly. */
    boolean marked;

    /** How often the file has been asked for a key that it lacks. A flush gives the filter to a map where that is common. */
    private long readsInVain;

    volatile @Nullable KeyFilter filter;

    /** No key that it has ever had is higher, once that of the file has been taken in. So rising keys need no filter. */
    private byte[] highest = START;

    private boolean knowsHighest;

    DiskMap(DiskMaps owner, int id) {
        this.owner = owner;
        this.id = id;
        layers.add(new Layer(id));
    }

    public static byte[] start() {
        return START;
    }

    public static byte[] end() {
        return END;
    }

    /** The lowest key above this one. */
    public static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** The lowest key above all that begin with this. */
    public static byte[] afterAllOf(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == -1) {
            length--;
        }
        byte[] after = Arrays.copyOf(prefix, length);
        after[length - 1]++;
        return after;
    }

    public long readsInVain() {
        return readsInVain;
    }

    public boolean isMarked() {
        return marked;
    }

    public int id() {
        return id;
    }

    public byte @Nullable [] get(byte[] key) {
        Bytes cached = new Bytes(id, key);
        Optional<byte[]> known = owner.cache.get(cached);
        if (known != null) {
            return known.orElse(null);
        }
        Layer layer = search(cached);
        byte[] value = layer == null ? null : layer.rows.value(layer.rows.find(cached));
        if (layer == null && mayBeInFile(key)) {
            owner.fetches.missIfArmed(this, cached);
            value = readFile(key);
            readsInVain += value == null ? 1 : 0;
        }
        owner.cache.add(cached, value);
        return value;
    }

    /** Has a key's value fetched, if it would take a read. */
    public void prefetch(byte[] key) {
        Bytes cached = new Bytes(id, key);
        if (owner.cache.get(cached) == null && search(cached) == null && mayBeInFile(key)) {
            owner.fetches.startAhead(this, cached);
        }
    }

    void fetched(Fetch fetch, boolean current) {
        owner.requireSound();
        if (current && owner.cache.get(fetch.key) == null) {
            readsInVain += fetch.value == null ? 1 : 0;
            owner.cache.add(fetch.key, fetch.value);
        }
    }

    /** Any thread may. */
    byte @Nullable [] readFile(byte[] key) {
        long began = owner.fetches.now();
        byte[] value = owner.read(file -> file.get(id, key));
        owner.fetches.timed(began);
        return value;
    }

    private boolean mayBeInFile(byte[] key) {
        if (!knowsHighest) {
            owner.read(file -> file.read(id, START, END, true, 1)).forEach(last -> raiseHighest(last.key()));
            knowsHighest = true;
        }
        KeyFilter known = filter;
        return ORDER.compare(key, highest) <= 0 && (known == null || known.mayHave(id, key));
    }

    private void raiseHighest(byte[] key) {
        highest = ORDER.compare(key, highest) > 0 ? key : highest;
    }

    /** The newest layer that has a key. */
    private @Nullable Layer search(Bytes key) {
        for (int i = layers.size() - 1; i >= 0; i--) {
            if (layers.get(i).rows.find(key) != PackedRows.ABSENT) {
                return layers.get(i);
            }
        }
        return null;
    }

    /** A null value removes the key. The caller knows whether it had one, so nothing is read. */
    public void put(byte[] key, byte @Nullable [] value, boolean existed) {
        Layer top = top();
        owner.buffered -= top.heapBytes();
        Bytes cached = new Bytes(id, key);
        top.put(cached, value, existed);
        owner.buffered += top.heapBytes();
        owner.cache.updateIfPresent(cached, value);
        owner.fetches.written(cached);
        raiseHighest(key);
        knowsFirst &= first != null && ORDER.compare(key, first.key()) > 0;
        Map.Entry<byte[], byte[]> gap = value == null ? null : gapAround(key);
        if (gap != null) {
            gaps.put(gap.getKey(), key);
        }
    }

    private Map.@Nullable Entry<byte[], byte[]> gapAround(byte[] key) {
        Map.Entry<byte[], byte[]> gap = gaps.floorEntry(key);
        return gap != null && ORDER.compare(key, gap.getValue()) < 0 ? gap : null;
    }

    public @Nullable Pair first() {
        if (!knowsFirst) {
            List<Pair> lowest = read(START, END, false, 1);
            first = lowest.isEmpty() ? null : lowest.get(0);
            knowsFirst = true;
        }
        return first;
    }

    /** As {@link SortedFile#read}. */
    public List<Pair> read(byte[] from, byte[] to, boolean descending, int limit) {
        Map.Entry<byte[], byte[]> gap = gapAround(from);
        byte[] low = gap == null ? from : gap.getValue();
        byte[] high = to;
        List<Pair> found = new ArrayList<>();
        int passed = 0;
        while (found.size() < limit && ORDER.compare(low, high) < 0) {
            NavigableMap<byte[], byte @Nullable []> merged =
                    new TreeMap<>(descending ? Collections.reverseOrder(ORDER) : ORDER);
            byte[] last = merge(low, high, descending, Math.min(MOST_AT_ONCE, limit - found.size() + passed), merged);
            for (Map.Entry<byte[], byte @Nullable []> each :
                    (last == null ? merged : merged.headMap(last, true)).entrySet()) {
                byte[] value = each.getValue();
                if (value == null) {
                    passed += found.isEmpty() ? 1 : 0;
                } else if (found.size() < limit) {
                    found.add(new Pair(each.getKey(), value));
                }
            }
            if (last == null) {
                break;
            }
            low = descending ? low : after(last);
            high = descending ? last : high;
        }
        // The file too may have to pass over what has left a queue, and does not say so.
        if (!descending && (passed >= LEAST_GAP || from.length == 0)) {
            noteGap(
                    gap == null ? from : gap.getKey(),
                    found.isEmpty() ? to : found.get(0).key());
        }
        return found;
    }

    /** Goes through a range, reading up to so many pairs at a time. What is written meanwhile may or may not show. */
    public Iterator<Pair> iterator(byte[] from, byte[] to, boolean descending, int atOnce) {
        int each = Math.max(1, Math.min(MOST_AT_ONCE, atOnce));
        return new Iterator<>() {
            private @Nullable List<Pair> some;
            private int next;

            @Override
            public boolean hasNext() {
                if (some == null || next == each) {
                    byte[] last = some == null ? null : some.get(each - 1).key();
                    some = read(
                            last == null || descending ? from : after(last),
                            last == null || !descending ? to : last,
                            descending,
                            each);
                    next = 0;
                }
                return next < some.size();
            }

            @Override
            public Pair next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return Objects.requireNonNull(some).get(next++);
            }
        };
    }

    /** Takes so many from the file and from each layer, and gives the key through which that is all, or null if it is. */
    private byte @Nullable [] merge(
            byte[] low, byte[] high, boolean descending, int each, NavigableMap<byte[], byte @Nullable []> merged) {
        List<Pair> stored = owner.read(file -> file.read(id, low, high, descending, each));
        stored.forEach(pair -> merged.put(pair.key(), pair.value()));
        byte[] last = stored.size() == each ? stored.get(each - 1).key() : null;
        for (Layer layer : layers) {
            last = merge(layer, low, high, last, descending, each, merged);
        }
        return last;
    }

    private static byte @Nullable [] merge(
            Layer layer,
            byte[] low,
            byte[] high,
            byte @Nullable [] last,
            boolean descending,
            int each,
            NavigableMap<byte[], byte @Nullable []> merged) {
        List<byte[]> taken = new ArrayList<>();
        byte[] from = last != null && descending ? last : low;
        byte[] to = last != null && !descending ? after(last) : high;
        layer.sorted().visit(from, to, descending, row -> {
            byte[] key = layer.rows.key(row);
            merged.put(key, layer.rows.value(row));
            taken.add(key);
            return taken.size() < each;
        });
        return taken.size() == each ? taken.get(each - 1) : last;
    }

    private void noteGap(byte[] from, byte[] to) {
        (gaps.size() < MOST_GAPS ? gaps.subMap(from, to) : gaps).clear();
        gaps.put(from, to);
    }

    /** For a new map that is being filled: it goes to the file in pieces, on this thread. */
    public void writeIfLarge() {
        if (!marked && top().heapBytes() > owner.bufferBytes) {
            writeNow();
        }
    }

    /** For a new map that has been filled. Many may be filled before the next flush, and their rests must not add up. */
    public void filled() {
        if (!marked && owner.buffered > owner.bufferBytes) {
            writeNow();
        }
    }

    /** No flush of it may be under way, and so it has no filter. */
    void writeNow() {
        Layer layer = freeze();
        if (layer != null) {
            owner.write(file -> {
                if (marked) {
                    Flush.unmark(file);
                }
                layer.writeTo(file);
                file.commit();
            });
            layers.remove(layer);
        }
    }

    /** Ends the layer that takes the writes and gives it, unless it is empty. */
    @Nullable
    Layer freeze() {
        Layer top = top();
        if (top.isEmpty()) {
            return null;
        }
        owner.buffered -= top.heapBytes();
        layers.add(new Layer(id));
        return top;
    }

    boolean isFlushing() {
        return layers.size() > 1 && !layers.get(layers.size() - 2).written;
    }

    private Layer top() {
        return layers.get(layers.size() - 1);
    }

    /** What its layers take, once it has let go of those that the file has. */
    public long heapBytes() {
        while (layers.get(0).written) {
            layers.remove(0);
        }
        long bytes = 0;
        for (int i = 0; i < layers.size(); i++) {
            bytes += layers.get(i).heapBytes();
        }
        return bytes;
    }

    /** Gives it up. It leaves the file with the next flush. */
    public void drop() {
        owner.buffered -= top().heapBytes();
        owner.forget(this);
    }
}
