package dev.weir.rocksdb;

import dev.weir.disk.FileProvider;
import dev.weir.disk.SortedMaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The service that makes and deletes directories of RocksDB. It loads nothing of that library. */
public final class RocksFiles implements FileProvider {
    public RocksFiles() {}

    @Override
    public String name() {
        return "tables.rocksdb";
    }

    @Override
    public Path createTemporary() throws IOException {
        return Files.createTempDirectory("weir-" + name());
    }

    @Override
    public SortedMaps open(Path place, long cacheBytes) {
        return new RocksMaps(place, cacheBytes);
    }

    @Override
    public void delete(Path place) {
        RocksMaps.destroy(place);
    }

    @Override
    public boolean commitsAtOnce() {
        return true;
    }

    @Override
    public boolean cachesOnHeap() {
        return false;
    }
}
