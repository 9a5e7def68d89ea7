package dev.weir.disk;

import dev.weir.disk.SortedFile.Pair;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Numbered maps of bytes, sorted as unsigned. One thread at a time writes, while others may read. After a crash they hold
 * all writes up to some point, and none after it.
 */
public interface SortedMaps extends AutoCloseable {
    byte @Nullable [] get(int map, byte[] key);

    /** Up to so many pairs from one key up to, but without, another. If descending, they are the highest. */
    List<Pair> read(int map, byte[] from, byte[] to, boolean descending, int limit);

    /** A null value removes the key. */
    void put(int map, byte[] key, byte @Nullable [] value);

    Set<Integer> maps();

    void drop(int map);

    /** Makes all writes so far durable. */
    void commit();

    /** What they take on the disk. Any thread may ask. */
    long bytes();

    /** What has not been committed is lost, as in a crash. */
    @Override
    void close();
}
