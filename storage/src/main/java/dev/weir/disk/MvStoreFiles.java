package dev.weir.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Makes and deletes files of MVStore. It loads nothing of that library. */
record MvStoreFiles(@Nullable PageCipher cipher) implements FileProvider {
    @Override
    public String name() {
        return "tables.mv";
    }

    @Override
    public Path createTemporary() throws IOException {
        return Files.createTempFile("weir-", "-" + name());
    }

    @Override
    public SortedMaps open(Path place, long cacheBytes) {
        return new MvStoreMaps(place, cipher, cacheBytes);
    }

    @Override
    public void delete(Path place) throws IOException {
        if (isLocked(place)) {
            throw new IllegalStateException("another engine is using it");
        }
        Files.delete(place);
    }

    private static boolean isLocked(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            return channel.tryLock() == null;
        } catch (OverlappingFileLockException e) {
            return true;
        }
    }

    @Override
    public boolean commitsAtOnce() {
        return false;
    }

    @Override
    public boolean cachesOnHeap() {
        return true;
    }
}
