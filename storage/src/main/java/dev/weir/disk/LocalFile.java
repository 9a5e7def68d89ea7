package dev.weir.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link SortedFile} on the machine's disk. It is made by the first write. */
public final class LocalFile implements SortedFile {
    private final @Nullable Path directory;
    private final FileProvider provider;
    private final long cacheBytes;

    /** To close a native library's maps under a read would crash the process. */
    private final ReadWriteLock reading = new ReentrantReadWriteLock();

    private @Nullable Path file;
    private volatile @Nullable SortedMaps open;

    /** One of MVStore. */
    public LocalFile(@Nullable Path directory, @Nullable PageCipher cipher, long cacheBytes) {
        this(new MvStoreFiles(cipher), directory, cacheBytes);
    }

    /** With no directory it is a temporary file, which goes when this is closed. */
    public LocalFile(FileProvider provider, @Nullable Path directory, long cacheBytes) {
        this.directory = directory;
        this.provider = provider;
        this.cacheBytes = cacheBytes;
        file = directory == null ? null : directory.resolve(provider.name());
    }

    @Override
    public boolean exists() {
        return open != null || (file != null && Files.exists(file));
    }

    private SortedMaps opened() {
        SortedMaps maps = open;
        if (maps != null) {
            return maps;
        }
        try {
            file = directory == null
                    ? provider.createTemporary()
                    : Files.createDirectories(directory).resolve(provider.name());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        maps = provider.open(file, cacheBytes);
        open = maps;
        // Where the system lets an open file go, not even a kill leaves it behind. A directory in use stays.
        if (directory == null && file.toFile().delete()) {
            file = null;
        }
        return maps;
    }

    private <R> Optional<R> read(Function<SortedMaps, @Nullable R> reader) {
        reading.readLock().lock();
        try {
            return Optional.ofNullable(open).map(reader);
        } finally {
            reading.readLock().unlock();
        }
    }

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
        return this.<byte[]>read(maps -> maps.get(map, key)).orElse(null);
    }

    @Override
    public List<Pair> read(int map, byte[] from, byte[] to, boolean descending, int limit) {
        return read(maps -> maps.read(map, from, to, descending, limit)).orElse(List.of());
    }

    @Override
    public void put(int map, byte[] key, byte @Nullable [] value) {
        opened().put(map, key, value);
    }

    /** A file that is there already is read only after this. */
    @Override
    public Set<Integer> maps() {
        return exists() ? opened().maps() : Set.of();
    }

    @Override
    public void drop(int map) {
        opened().drop(map);
    }

    @Override
    public void commit() {
        opened().commit();
    }

    @Override
    public boolean commitsAtOnce() {
        return provider.commitsAtOnce();
    }

    @Override
    public void clear() {
        closeMaps();
        if (file == null || !Files.exists(file)) {
            return;
        }
        try {
            provider.delete(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long bytes() {
        SortedMaps maps = open;
        return maps == null ? 0 : maps.bytes();
    }

    @Override
    public long heapBytes() {
        return provider.cachesOnHeap() ? Math.min(cacheBytes, bytes()) : 0;
    }

    private void closeMaps() {
        reading.writeLock().lock();
        try (SortedMaps closed = open) {
            open = null;
        } finally {
            reading.writeLock().unlock();
        }
    }

    @Override
    public void close() {
        if (directory == null) {
            clear();
        } else {
            closeMaps();
        }
    }

    @Override
    public String toString() {
        return directory == null
                ? "a temporary file"
                : directory.resolve(provider.name()).toString();
    }
}
