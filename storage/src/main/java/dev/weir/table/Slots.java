package dev.weir.table;

import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.table.undo.LongStack;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A hash map from bytes to bytes in which a small row lives in its slot, so that a look-up is one miss of the cache.
 * The top bits of a row's {@linkplain RowIds id} choose a {@link SlotArray}. A full array grows, and a large one splits
 * (extendible hashing), so growth never moves more than a few thousand rows at once.
 *
 * <p>It stands at one slot, that of the id last sought, and most methods are about that slot. Seeking the same id again
 * costs nothing, so the put that follows a get needs no search, even if the get missed.
 *
 * <p>A slot holds the id, a byte of flags, the lengths of the key and the value, a long for each index, the key and the
 * value. A row that is long, or far longer than its neighbours, is spilled into an array of its own.
 */
final class Slots {
    /** How many look-ups are worth prefetching together. */
    static final int BATCH = 32;

    private static final int FLAGS = Long.BYTES;
    private static final int KEY_LENGTH = FLAGS + 1;
    private static final int VALUE_LENGTH = FLAGS + 2;
    private static final int LINKS = FLAGS + 3;

    /** The flag of a spilled row. Its key's length takes both bytes of lengths, and the first byte of its room. */
    private static final int SPILLED = 0x80;

    private static final int MIN_ROOM = 1;
    private static final int MODEST_ROOM = 24;
    private static final int MAX_ROOM = 64;
    private static final int ARRAY_OVERHEAD = 20;
    private static final int CACHE_LINE = 64;
    private static final int MIN_HOMES = 8;
    private static final int SPLIT_ROWS = 2048;
    private static final int MAX_DEPTH = 19;

    /* How full an array is when it shrinks, when it is new, and when it grows. */
    private static final int SPARSE_PERCENT = 35;
    private static final int NEW_PERCENT = 53;
    private static final int FULL_PERCENT = 80;

    private final Set<SlotArray> sparse = new LinkedHashSet<>();
    private SlotArray[] directory;
    private int depth;

    /** Where in a slot the key begins. */
    private int payload;

    private int size;
    private long heapBytes;

    private long id = RowIds.NONE;
    private boolean found;
    private SlotArray array;
    private int slot;
    private int offset;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping a prefetch's reads.
    private int prefetched;

    Slots(int links) {
        payload = LINKS + links * Long.BYTES;
        array = new SlotArray(RowIds.LOWEST, 0, MIN_HOMES, payload + MIN_ROOM);
        directory = new SlotArray[] {array};
        heapBytes = array.heapBytes();
    }

    int size() {
        return size;
    }

    long heapBytes() {
        return heapBytes + (long) directory.length * Integer.BYTES;
    }

    /** Goes to the slot of an id, and says whether a row is there. */
    boolean seek(long sought) {
        if (sought != id) {
            SlotArray holder = arrayOf(sought);
            standAt(holder, holder.find(sought));
            id = sought;
            found = holder.longAt(offset) == sought;
        }
        return found;
    }

    /** The id that a key has, or would get if it were the next to be inserted. */
    long idOf(byte[] key, int from, int length) {
        return idOf(RowIds.ofKey(key, from, length), key, from, length);
    }

    /** The same, given what {@link RowIds#ofKey} says. */
    long idOf(long first, byte[] key, int from, int length) {
        if (RowIds.isNumber(first)) {
            return first;
        }
        seek(first);
        long free = first;
        for (int at = slot; RowIds.haveSameHash(array.idAt(at), first); at++) {
            standAtRow(array, at);
            if (!RowIds.isNumber(id) && Arrays.equals(bytes(), keyOffset(), valueOffset(), key, from, from + length)) {
                return id;
            }
            free += id == free ? RowIds.SERIAL_STEP : 0;
        }
        return free;
    }

    /** Goes to the first row whose id is this or higher, and returns its id, or {@link RowIds#NONE}. */
    long first(long from) {
        if (from == RowIds.NONE) {
            return from;
        }
        seek(from);
        return advance(slot);
    }

    /** The same for the row after an id. */
    long after(long previous) {
        return advance(seek(previous) ? slot + 1 : slot);
    }

    private long advance(int from) {
        SlotArray holder = array;
        long within = id;
        for (int at = from; ; at = 0) {
            for (; at < holder.length(); at++) {
                if (holder.idAt(at) != RowIds.NONE) {
                    standAtRow(holder, at);
                    return id;
                }
            }
            within = (within | Long.MAX_VALUE >>> holder.depth) + 1;
            if (within == RowIds.NONE) {
                return within;
            }
            holder = arrayOf(within);
        }
    }

    /** Reads the homes of some ids in one tight loop, in which the processor waits for many at once. */
    void prefetch(long[] ids, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            SlotArray holder = arrayOf(ids[i]);
            int home = holder.home(ids[i]) * holder.width;
            sum += holder.bytes[home] + holder.bytes[home + CACHE_LINE];
        }
        prefetched = sum;
    }

    /** Called before each of a list of ids is used, it fetches them a batch at a time. */
    void prefetch(LongStack ids, int next) {
        if (next % BATCH == 0) {
            prefetch(ids.array(), next, Math.min(ids.size(), next + BATCH));
        }
    }

    /** Adds a row, with no flags or links, under the id that was just sought and missed. */
    void insert(byte[] key, int keyOffset, int keyLength, byte[] value, int valueOffset, int valueLength) {
        int keptLength = RowIds.isNumber(id) ? 0 : keyLength;
        if (array.count * 100L >= array.homes * (long) FULL_PERCENT) {
            rebuild(array, id, array.width, 0);
        }
        makeRoom(keptLength + valueLength);
        heapBytes -= array.heapBytes();
        array.insert(slot, id);
        write(key, keyOffset, keptLength, value, valueOffset, valueLength);
        heapBytes += array.heapBytes();
        found = true;
        size++;
    }

    void setValue(byte[] value, int from, int length) {
        byte[] bytes = array.bytes;
        int start = payload + bytes[offset + KEY_LENGTH];
        if (!isSpilled() && start + length <= array.width) {
            bytes[offset + VALUE_LENGTH] = (byte) length;
            System.arraycopy(value, from, bytes, offset + start, length);
        } else if (isSpilled() && length == valueLength()) {
            System.arraycopy(value, from, bytes(), keyLength(), length);
        } else {
            byte[] key = Arrays.copyOfRange(bytes(), keyOffset(), valueOffset());
            unspill();
            makeRoom(key.length + length);
            heapBytes -= array.heapBytes();
            write(key, 0, key.length, value, from, length);
            heapBytes += array.heapBytes();
        }
    }

    private void write(byte[] key, int keyOffset, int keyLength, byte[] value, int valueOffset, int valueLength) {
        byte[] target = array.bytes;
        int start = offset + payload;
        target[offset + KEY_LENGTH] = (byte) keyLength;
        if (payload + keyLength + valueLength <= array.width) {
            target[offset + VALUE_LENGTH] = (byte) valueLength;
        } else {
            target[offset + FLAGS] |= (byte) SPILLED;
            target[offset + VALUE_LENGTH] = (byte) (keyLength >>> 8);
            target[start] = (byte) (keyLength >>> 16);
            target = new byte[keyLength + valueLength];
            start = 0;
            array.setSpilled(slot, target);
            heapBytes += ARRAY_OVERHEAD + target.length;
        }
        if (keyLength > 0) {
            System.arraycopy(key, keyOffset, target, start, keyLength);
        }
        System.arraycopy(value, valueOffset, target, start + keyLength, valueLength);
    }

    private void unspill() {
        if (isSpilled()) {
            heapBytes -= ARRAY_OVERHEAD + bytes().length;
            array.setSpilled(slot, null);
            array.bytes[offset + FLAGS] &= (byte) ~SPILLED;
        }
    }

    /** Widens the array's slots for a row, unless that would waste much. An eighth is spare, for rows that grow. */
    private void makeRoom(int length) {
        int room = array.width - payload;
        if (length > room && length <= MAX_ROOM && (length <= Math.max(MODEST_ROOM, 2 * room) || array.count == 0)) {
            rebuild(array, id, payload + length + length / 8, 0);
        }
    }

    void remove() {
        unspill();
        array.remove(slot);
        size--;
        if (array.count * 100L <= array.homes * (long) SPARSE_PERCENT && array.homes > MIN_HOMES) {
            sparse.add(array);
        }
        id = RowIds.NONE;
    }

    /** Shrinks the arrays that removals have left sparse. Doing so amid removals in order would crowd what is left. */
    void trim() {
        while (!sparse.isEmpty()) {
            SlotArray holder = sparse.iterator().next();
            sparse.remove(holder);
            if (holder.homes > MIN_HOMES && holder.count <= holder.homes * SPARSE_PERCENT / 100) {
                rebuild(holder, holder.lowest, holder.width, 0);
            }
        }
    }

    /** Gives every row at least so many links. New ones are zero. */
    void reserveLinks(int links) {
        int more = LINKS + links * Long.BYTES - payload;
        if (more > 0) {
            for (long from = RowIds.LOWEST; from != RowIds.NONE; ) {
                SlotArray holder = arrayOf(from);
                rebuild(holder, from, holder.width + more, more);
                from += 1L << (Long.SIZE - 1 - holder.depth);
            }
            payload += more;
        }
    }

    /** Replaces an array with a wider one, or else with one or more that are about half full. Then it seeks an id. */
    private void rebuild(SlotArray old, long sought, int width, int newLinkBytes) {
        heapBytes -= old.heapBytes();
        sparse.remove(old);
        if (width == old.width) {
            build(old, 0, old.length(), old.count, old.lowest, old.depth);
        } else {
            SlotArray wider = new SlotArray(old.lowest, old.depth, old.homes, width);
            wider.fill(old, 0, old.length(), payload, newLinkBytes);
            enter(wider);
        }
        id = RowIds.NONE;
        seek(sought);
    }

    private void build(SlotArray old, int from, int to, int count, long lowest, int bits) {
        if (count > SPLIT_ROWS && bits < MAX_DEPTH) {
            long middle = lowest + (1L << (Long.SIZE - 2 - bits));
            int cut = Math.min(to, Math.max(from, old.find(middle)));
            int lower = 0;
            for (int at = from; at < cut; at++) {
                lower += old.idAt(at) == RowIds.NONE ? 0 : 1;
            }
            build(old, from, cut, lower, lowest, bits + 1);
            build(old, cut, to, count - lower, middle, bits + 1);
            return;
        }
        SlotArray built = new SlotArray(lowest, bits, (int) Math.max(MIN_HOMES, count * 100L / NEW_PERCENT), old.width);
        built.fill(old, from, to, payload, 0);
        enter(built);
    }

    private void enter(SlotArray built) {
        heapBytes += built.heapBytes();
        for (; depth < built.depth; depth++) {
            SlotArray[] halved = directory;
            directory = new SlotArray[2 * halved.length];
            Arrays.setAll(directory, entry -> halved[entry / 2]);
        }
        Arrays.fill(directory, entry(built.lowest), entry(built.lowest) + (1 << (depth - built.depth)), built);
    }

    /** Seven bits for the owner's use. */
    int flags() {
        return array.bytes[offset + FLAGS] & (SPILLED - 1);
    }

    void setFlags(int flags) {
        byte[] bytes = array.bytes;
        bytes[offset + FLAGS] = (byte) ((bytes[offset + FLAGS] & SPILLED) | flags);
    }

    /** What an index has noted in a row, which must exist. */
    long link(long row, int column) {
        seek(row);
        return array.longAt(offset + LINKS + column * Long.BYTES);
    }

    void setLink(long row, int column, long link) {
        seek(row);
        array.setLong(offset + LINKS + column * Long.BYTES, link);
    }

    long id() {
        return id;
    }

    @Nullable
    HotRow hot() {
        return array.object(slot);
    }

    void setHot(HotRow value) {
        array.setObject(slot, value);
    }

    void dropObjects() {
        for (SlotArray holder : directory) {
            holder.dropObjects();
        }
    }

    /** The array that holds the key, unless that is a number, and right behind it the value. */
    byte[] bytes() {
        return isSpilled() ? Objects.requireNonNull(array.spilled(slot)) : array.bytes;
    }

    int keyOffset() {
        return isSpilled() ? 0 : offset + payload;
    }

    int keyLength() {
        byte[] bytes = array.bytes;
        int low = bytes[offset + KEY_LENGTH] & 0xFF;
        return isSpilled() ? low | (bytes[offset + VALUE_LENGTH] & 0xFF) << 8 | bytes[offset + payload] << 16 : low;
    }

    int valueOffset() {
        return keyOffset() + keyLength();
    }

    int valueLength() {
        return isSpilled() ? bytes().length - keyLength() : array.bytes[offset + VALUE_LENGTH];
    }

    ByteSource value() {
        return new ByteSource(bytes(), valueOffset(), valueLength());
    }

    /** The length of what {@link #appendKey} writes. */
    int encodedKeyLength() {
        return RowIds.isNumber(id) ? RowIds.numberLength(id) : keyLength();
    }

    /** Writes the key as its codec would. */
    void appendKey(ByteSink sink) {
        if (RowIds.isNumber(id)) {
            sink.writeVarLong(RowIds.number(id));
        } else {
            sink.append(bytes(), keyOffset(), keyLength());
        }
    }

    void appendValue(ByteSink sink) {
        sink.append(bytes(), valueOffset(), valueLength());
    }

    private boolean isSpilled() {
        return array.bytes[offset + FLAGS] < 0;
    }

    private void standAtRow(SlotArray holder, int at) {
        standAt(holder, at);
        id = holder.longAt(offset);
        found = true;
    }

    private void standAt(SlotArray holder, int at) {
        // Storing a reference costs the collector's barrier, even if it is the same.
        if (array != holder) {
            array = holder;
        }
        slot = at;
        offset = at * holder.width;
    }

    private SlotArray arrayOf(long row) {
        return directory[entry(row)];
    }

    private int entry(long row) {
        return (int) ((row & Long.MAX_VALUE) >>> (Long.SIZE - 1 - depth));
    }
}
