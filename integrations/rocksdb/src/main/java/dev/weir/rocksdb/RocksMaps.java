package dev.weir.rocksdb;

import dev.weir.disk.SortedFile.Pair;
import dev.weir.disk.SortedMaps;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** An open RocksDB. Each key begins with its map's number. Nothing of that library is loaded before this class is. */
final class RocksMaps implements SortedMaps {
    /** The map that has a key for each of the others. */
    private static final int CATALOG = Integer.MAX_VALUE;

    private static final int FILTER_BITS_A_KEY = 10;
    private static final long LEAST_BYTES = 1 << 20;
    private static final long MOST_BUFFER_BYTES = 64 << 20;
    private static final byte[] NOTHING = {};

    static {
        RocksDB.loadLibrary();
    }

    private final LRUCache cache;
    private final BloomFilter filter = new BloomFilter(FILTER_BITS_A_KEY);
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final WriteBatch batch = new WriteBatch();
    private final Options options;
    private final RocksDB database;
    private final Set<Integer> maps = new HashSet<>();
    private int lastWritten = CATALOG;
    private volatile long bytes;

    RocksMaps(Path directory, long cacheBytes) {
        cache = new LRUCache(Math.max(LEAST_BYTES, cacheBytes));
        // Writes bound the speed and share the processors with the core, so as little is rewritten as can be.
        options = new Options()
                .setCreateIfMissing(true)
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setWriteBufferSize(Math.max(LEAST_BYTES, Math.min(MOST_BUFFER_BYTES, 3 * cacheBytes)))
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setAvoidFlushDuringRecovery(true)
                .setAllowMmapReads(true)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(1)
                .setTableFormatConfig(
                        new BlockBasedTableConfig().setBlockCache(cache).setFilterPolicy(filter));
        try {
            database = RocksDB.open(options, directory.toString());
        } catch (RocksDBException e) {
            release();
            throw failure(e);
        }
        try {
            read(CATALOG, NOTHING, new byte[] {-1}, false, Integer.MAX_VALUE)
                    .forEach(map -> maps.add(ByteBuffer.wrap(map.key()).getInt()));
            measure();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Deletes a database that nobody has open. */
    static void destroy(Path directory) {
        try (Options plain = new Options()) {
            RocksDB.destroyDB(directory.toString(), plain);
        } catch (RocksDBException e) {
            throw String.valueOf(e.getMessage()).contains("LOCK")
                    ? new IllegalStateException("another engine is using it", e)
                    : failure(e);
        }
    }

    private static IllegalStateException failure(RocksDBException cause) {
        return new IllegalStateException(cause.getMessage(), cause);
    }

    private static byte[] key(int map, byte[] key) {
        return ByteBuffer.allocate(Integer.BYTES + key.length)
                .putInt(map)
                .put(key)
                .array();
    }

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
        try {
            return database.get(key(map, key));
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** The bounds are RocksDB's own, so that it passes over no removed key beyond them. */
    @Override
    public List<Pair> read(int map, byte[] from, byte[] to, boolean descending, int limit) {
        List<Pair> pairs = new ArrayList<>();
        try (Slice low = new Slice(key(map, from));
                Slice high = new Slice(key(map, to));
                ReadOptions within = new ReadOptions().setIterateLowerBound(low).setIterateUpperBound(high);
                RocksIterator cursor = database.newIterator(within)) {
            if (descending) {
                cursor.seekToLast();
            } else {
                cursor.seekToFirst();
            }
            while (cursor.isValid()) {
                byte[] key = cursor.key();
                pairs.add(new Pair(Arrays.copyOfRange(key, Integer.BYTES, key.length), cursor.value()));
                if (pairs.size() == limit) {
                    break;
                } else if (descending) {
                    cursor.prev();
                } else {
                    cursor.next();
                }
            }
            cursor.status();
            return pairs;
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void put(int map, byte[] key, byte @Nullable [] value) {
        try {
            if (map != lastWritten && maps.add(map)) {
                batch.put(key(CATALOG, key(map, NOTHING)), NOTHING);
            }
            lastWritten = map;
            if (value == null) {
                batch.delete(key(map, key));
            } else {
                batch.put(key(map, key), value);
            }
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public Set<Integer> maps() {
        return Set.copyOf(maps);
    }

    @Override
    public void drop(int map) {
        maps.remove(map);
        lastWritten = CATALOG;
        try {
            batch.deleteRange(key(map, NOTHING), key(map + 1, NOTHING));
            batch.delete(key(CATALOG, key(map, NOTHING)));
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void commit() {
        try {
            database.write(synced, batch);
        } catch (RocksDBException e) {
            throw failure(e);
        }
        batch.clear();
        measure();
    }

    /** Its log is about as large as what it holds in memory. */
    private void measure() {
        try {
            bytes = database.getLongProperty("rocksdb.total-sst-files-size")
                    + database.getLongProperty("rocksdb.cur-size-all-mem-tables");
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        database.close();
        release();
    }

    private void release() {
        List.of(batch, synced, options, filter, cache).forEach(each -> each.close());
    }
}
