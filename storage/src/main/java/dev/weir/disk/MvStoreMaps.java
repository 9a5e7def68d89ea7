package dev.weir.disk;

import dev.weir.disk.SortedFile.Pair;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.SingleFileStore;
import org.jspecify.annotations.Nullable;

/** An open MVStore, with no thread of its own. Nothing of that library is loaded before this class is. */
final class MvStoreMaps implements SortedMaps {
    /** Each write of a random key rewrites its whole page, so pages are small. */
    private static final int KEYS_PER_PAGE = 20;

    /** Below this share of live pages, in percent, the emptiest parts of the file are rewritten. */
    private static final int LEAST_FILL = 40;

    /** Pages that are being rewritten take over ten times their stored size on the heap, so a compaction takes few. */
    private static final int COMPACTION_SHARE = 4;

    /**
     * Cached pages are many small objects, and where rows are used at random each lives just long enough for the collector to
     * copy it. To read a page again from the operating system costs less, so only this part of the room is a cache.
     */
    private static final int CACHE_SHARE = 8;

    private static final int MIB = 1 << 20;

    /** After a crash, MVStore starts from its header, which by itself may lag so far that the last commits are not found. */
    private static final class Chunks extends SingleFileStore {
        Chunks(int cacheMebibytes) {
            super(new HashMap<>(Map.of("cacheSize", cacheMebibytes, "cacheConcurrency", cacheMebibytes < 4 ? 1 : 4)));
        }

        /** Points the header at the last commit, and syncs. */
        void updateHeader() {
            writeCleanShutdown();
        }
    }

    private final Chunks chunks;
    private final MVStore store;
    private final PageType type;
    private final int mostUnsaved;
    private int savesSinceCommit;
    private final Map<Integer, MVMap<byte[], byte[]>> maps = new ConcurrentHashMap<>();

    MvStoreMaps(Path file, @Nullable PageCipher cipher, long cacheBytes) {
        type = new PageType(cipher);
        mostUnsaved = (int) Math.max(MIB, Math.min(32 * MIB, cacheBytes / 2));
        chunks = new Chunks((int) Math.max(1, cacheBytes / CACHE_SHARE / MIB));
        chunks.open(UninterruptiblePath.nameOf(file), false, null);
        try {
            store = new MVStore.Builder()
                    .adoptFileStore(chunks)
                    .autoCommitDisabled()
                    .autoCommitBufferSize(0)
                    .keysPerPage(KEYS_PER_PAGE)
                    .open();
        } catch (RuntimeException e) {
            chunks.close();
            throw e;
        }
        try {
            // Room is used again at once. That is safe since each commit is synced, and each read holds its version.
            store.setRetentionTime(0);
            store.setVersionsToKeep(0);
            store.getMapNames().forEach(name -> open(Integer.parseInt(name)));
        } catch (RuntimeException e) {
            store.closeImmediately();
            throw e;
        }
    }

    private MVMap<byte[], byte[]> open(int map) {
        return maps.computeIfAbsent(
                map,
                number -> store.openMap(
                        number.toString(),
                        new MVMap.Builder<byte[], byte[]>().keyType(type).valueType(type)));
    }

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
        MVMap<byte[], byte[]> open = maps.get(map);
        MVStore.TxCounter version = store.registerVersionUsage();
        try {
            return open == null ? null : open.get(key);
        } finally {
            store.deregisterVersionUsage(version);
        }
    }

    @Override
    public List<Pair> read(int map, byte[] from, byte[] to, boolean descending, int limit) {
        MVMap<byte[], byte[]> open = maps.get(map);
        if (open == null) {
            return List.of();
        }
        List<Pair> pairs = new ArrayList<>();
        MVStore.TxCounter version = store.registerVersionUsage();
        try {
            Cursor<byte[], byte[]> cursor = descending ? open.cursor(to, from, true) : open.cursor(from, to, false);
            while (pairs.size() < limit && cursor.hasNext()) {
                byte[] key = cursor.next();
                if (!Arrays.equals(key, to)) {
                    pairs.add(new Pair(key, cursor.getValue()));
                }
            }
            return pairs;
        } finally {
            store.deregisterVersionUsage(version);
        }
    }

    @Override
    public void put(int map, byte[] key, byte @Nullable [] value) {
        if (value == null) {
            open(map).remove(key);
        } else {
            open(map).put(key, value);
        }
        if (store.getUnsavedMemory() > mostUnsaved) {
            save();
        }
    }

    @Override
    public Set<Integer> maps() {
        return Set.copyOf(maps.keySet());
    }

    @Override
    public void drop(int map) {
        store.removeMap(open(map));
        maps.remove(map);
    }

    @Override
    public void commit() {
        save();
        for (int left = 1 + savesSinceCommit;
                left > 0 && store.compact(LEAST_FILL, mostUnsaved / COMPACTION_SHARE);
                left--) {
            save();
        }
        savesSinceCommit = 0;
    }

    private void save() {
        savesSinceCommit++;
        store.commit();
        store.sync();
        chunks.updateHeader();
    }

    @Override
    public long bytes() {
        return chunks.size();
    }

    @Override
    public void close() {
        store.closeImmediately();
    }
}
