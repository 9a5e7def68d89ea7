package dev.weir.cli;

import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that a command writes beside its result, such as a drawing. */
final class OutputFile {
    private OutputFile() {}

    /** Whether both are named, and writing the one would overwrite the other. Neither need exist. */
    static boolean isSame(@Nullable Path one, @Nullable Path other) {
        try {
            return one != null
                    && other != null
                    && (one.toAbsolutePath()
                                    .normalize()
                                    .equals(other.toAbsolutePath().normalize())
                            || Files.isSameFile(one, other));
        } catch (IOException oneIsMissing) {
            return false;
        }
    }

    static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw new WeirException("Cannot write " + file + ": " + Failures.cause(failure) + ".", failure);
        }
    }
}
