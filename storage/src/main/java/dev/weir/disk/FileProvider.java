package dev.weir.disk;

import java.io.IOException;
import java.nio.file.Path;

/** The library behind a {@link LocalFile}. A service takes the place of MVStore, unless the store is encrypted. */
public interface FileProvider {
    /** Of its file or directory. */
    String name();

    Path createTemporary() throws IOException;

    SortedMaps open(Path place, long cacheBytes);

    /** Throws if another engine has it open. */
    void delete(Path place) throws IOException;

    /** See {@link SortedFile#commitsAtOnce}. */
    boolean commitsAtOnce();

    boolean cachesOnHeap();
}
