package dev.weir.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** What stores and backups both ask of the file system. */
public final class StoreFiles {
    private StoreFiles() {}

    /** Makes a directory's list of files durable, where the system lets a directory be opened. Windows does not. */
    public static void sync(Path directory) throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }
}
