package dev.weir.disk;

import dev.weir.WeirException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The maps of one core, with the file behind them and the heap that they share. The host makes and closes it, and runs
 * its flushes. All else belongs to the core's thread.
 *
 * <p>The first failure of the file is kept, so no {@code catch} can hide it from {@link #requireSound}.
 */
public final class DiskMaps implements AutoCloseable {
    private static final long MOST_IN_MEMORY = 128 << 20;
    private static final long MOST_BUFFERED = 64 << 20;
    private static final long MOST_FILTER_BYTES = 32 << 20;
    private static final long LEAST_FULL = 1 << 20;

    /** Tables that may go to disk can always take this much of the heap together. */
    public final long inMemoryBytes;

    /** Nothing needs the disk while the heap holds less than this. With all caches and buffers it makes half of the budget. */
    public final long roomBytes;

    /** Writes are flushed once they take this much. Two more such buffers may be on their way to the file. */
    public final long bufferBytes;

    public final long heapBudget;

    public final Fetches fetches = new Fetches();
    RowCache cache;
    long buffered;

    private final SortedFile file;

    private final Map<Integer, DiskMap> maps = new TreeMap<>();
    private final List<DiskMap> filtered = new ArrayList<>();
    private final Object writing = new Object();
    private int nextMap = Flush.OWN + 1;
    private boolean flushWanted;

    /** Only flushes use it. */
    private @Nullable KeyFilter filter;

    private volatile @Nullable WeirException failure;

    /** With the file's cache it takes a little over half of the budget. */
    public DiskMaps(SortedFile file, long heapBudget) {
        this.file = file;
        this.heapBudget = heapBudget;
        inMemoryBytes = Math.min(MOST_IN_MEMORY, heapBudget / 8);
        bufferBytes = Math.min(MOST_BUFFERED, heapBudget / 12);
        roomBytes = heapBudget / 2 - 2 * cacheBytes(heapBudget) - filterBytes() - 4 * bufferBytes;
        cache = new RowCache(cacheBytes(heapBudget));
    }

    /** Maps in a file in a directory, or in a temporary one. */
    public static DiskMaps in(@Nullable Path directory, @Nullable PageCipher cipher, long heapBudget) {
        long cacheBytes = cacheBytes(heapBudget);
        Optional<FileProvider> other = cipher == null
                ? ServiceLoader.load(FileProvider.class, FileProvider.class.getClassLoader())
                        .findFirst()
                : Optional.empty();
        return new DiskMaps(
                new LocalFile(other.orElseGet(() -> new MvStoreFiles(cipher)), directory, cacheBytes), heapBudget);
    }

    public static long cacheBytes(long heapBudget) {
        return heapBudget / 16;
    }

    public boolean hasFile() {
        return file.exists();
    }

    /** How far the file has come, or null if it is of no use. It must then be {@linkplain #clear cleared}. */
    public @Nullable Mark recover() {
        try {
            Set<Integer> stored = file.maps();
            Mark mark = Flush.recover(file);
            if (mark != null) {
                nextMap = Math.max(mark.nextMap(), Collections.max(stored) + 1);
            }
            return mark;
        } catch (RuntimeException | AssertionError damaged) {
            return null;
        }
    }

    /** Starts again with no file and no map. */
    public void clear() {
        failure = null;
        maps.clear();
        filtered.clear();
        filter = null;
        buffered = 0;
        cache = new RowCache(cacheBytes(heapBudget));
        write(SortedFile::clear);
    }

    public DiskMap create() {
        flushWanted = true;
        DiskMap map = new DiskMap(this, nextMap++);
        maps.put(map.id(), map);
        return map;
    }

    /** A map that the mark speaks of. */
    public DiskMap resume(int id) {
        DiskMap map = new DiskMap(this, id);
        map.marked = true;
        maps.put(id, map);
        return map;
    }

    /** Whether the file has yet to get writes that a flush has taken. */
    public boolean isFlushing() {
        return maps.values().stream().anyMatch(DiskMap::isFlushing);
    }

    public void flushSoon() {
        flushWanted = true;
    }

    void forget(DiskMap map) {
        flushWanted = true;
        maps.remove(map.id());
        filtered.remove(map);
    }

    /** During a replay, when no flush is under way: writes to the file at once if the heap holds too much. */
    public void writeIfLarge() {
        if (buffered > 3 * bufferBytes) {
            maps.values().forEach(DiskMap::writeNow);
            flushWanted = true;
        }
    }

    /** Whether the core should seal before it writes more. */
    public boolean isFull() {
        return buffered >= Math.max(LEAST_FULL, bufferBytes);
    }

    /** The flag says whether the journal has moved on so far that a file in use should follow. */
    public boolean isFlushDue(boolean behind) {
        return flushWanted || (!maps.isEmpty() && (behind || buffered >= bufferBytes));
    }

    /** Bytes that no other segment, of any store, has had. */
    public static byte[] newToken() {
        UUID random = UUID.randomUUID();
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(random.getMostSignificantBits())
                .putLong(random.getLeastSignificantBits())
                .array();
    }

    /** Hands over all writes so far, which are those through a segment. */
    public Flush flush(long position, byte[] token, byte[] notes) {
        flushWanted = false;
        List<Layer> layers = new ArrayList<>();
        for (DiskMap map : maps.values()) {
            if (map.readsInVain() > filterBytes() / 1024 && !filtered.contains(map)) {
                filtered.add(map);
            }
            map.marked = true;
            Layer layer = map.freeze();
            if (layer != null) {
                layers.add(layer);
            }
        }
        return new Flush(
                this,
                new Mark(position, token, nextMap, notes),
                layers,
                Set.copyOf(maps.keySet()),
                List.copyOf(filtered));
    }

    /** Called by a flush once the file has its layers. */
    void updateFilter(List<DiskMap> served, List<Layer> written) {
        if (served.isEmpty() || (filter != null && filter.isWorn())) {
            served.forEach(map -> map.filter = null);
            filter = null;
        }
        if (!served.isEmpty()) {
            filter = filter == null ? new KeyFilter(filterBytes()) : filter;
            filter.update(file, served, written);
        }
    }

    private long filterBytes() {
        return Math.min(MOST_FILTER_BYTES, heapBudget / 16);
    }

    <R extends @Nullable Object> R read(Function<SortedFile, R> reader) {
        requireSound();
        try {
            R result = reader.apply(file);
            // A file that a flush has just broken may have answered wrongly.
            requireSound();
            return result;
        } catch (RuntimeException | AssertionError e) {
            throw fail("cannot be read (" + e.getMessage() + ")", e);
        }
    }

    void write(Consumer<SortedFile> writer) {
        synchronized (writing) {
            requireSound();
            try {
                writer.accept(file);
            } catch (RuntimeException | Error e) {
                throw fail("cannot be written (" + e.getMessage() + ")", e);
            }
        }
    }

    /** Gives up on the file, and gives the exception that says so. */
    public WeirException fail(String what, @Nullable Throwable cause) {
        WeirException first = failure;
        if (first == null) {
            first = new WeirException(
                    "The local copy of the tables on disk, in " + file + ", " + what
                            + ". Nothing is lost: the next open rebuilds it from the journal.",
                    cause);
            failure = first;
        }
        return first;
    }

    public boolean hasFailed() {
        return failure != null;
    }

    public void requireSound() {
        WeirException first = failure;
        if (first != null) {
            throw first;
        }
    }

    /**
     * Of the caches and the filter, and what a flush may come to need. Each map counts its own writes, but those swell and shrink faster
     * than admitted input can be worked off, so the room for their most is always counted.
     */
    public long heapBytes() {
        long spare = 0;
        if (!maps.isEmpty()) {
            long taken = maps.values().stream().mapToLong(DiskMap::heapBytes).sum();
            spare = Math.max(0, 3 * bufferBytes - taken) + bufferBytes;
        }
        return cache.heapBytes() + file.heapBytes() + (filtered.isEmpty() ? 0 : filterBytes()) + spare;
    }

    /** Any thread may ask. */
    public long fileBytes() {
        return file.bytes();
    }

    /** A file that has failed is deleted. */
    @Override
    public void close() {
        synchronized (writing) {
            try (SortedFile closed = file) {
                if (hasFailed()) {
                    file.clear();
                }
            } catch (RuntimeException undeletable) {
                // The next open meets the same failure, and reports it.
            }
            // A closed file would answer that it has no rows.
            fail("is closed", null);
        }
    }
}
