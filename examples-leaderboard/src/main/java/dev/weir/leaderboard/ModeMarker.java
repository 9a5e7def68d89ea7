package dev.weir.leaderboard;

import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The rules are in the store, but the mode decides which composition opens it. So a relaxed contest also leaves an
 * empty file beside its store.
 */
final class ModeMarker {
    private static final String FILE = "leaderboard-is-relaxed";

    private ModeMarker() {}

    static Mode read(Path directory) {
        return Files.exists(directory.resolve(FILE)) ? Mode.RELAXED : Mode.STRICT;
    }

    static void write(Path directory, Mode mode) {
        Path file = directory.resolve(FILE);
        try {
            if (mode == Mode.STRICT) {
                Files.deleteIfExists(file);
            } else {
                Files.write(file, new byte[0]);
            }
        } catch (IOException failure) {
            throw new WeirException("Cannot write " + file + "; check the disk's space and permissions.", failure);
        }
    }
}
