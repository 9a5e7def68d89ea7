package dev.weir.cli;

import dev.weir.WeirException;
import dev.weir.engine.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags of every example that runs on a store. */
final class StoreOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "Where the store is kept. Without it, a run's store is temporary.")
    @Nullable
    Path data;

    @Option(
            names = "--history",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description =
                    "Writes the store's whole history, for \"weir check\". A store records only if its first run had this flag.")
    @Nullable
    Path history;

    Options engineOptions() {
        return history == null ? Options.defaults() : Options.defaults().history(history);
    }

    /** The directory that was named, or else a temporary one that the cleanup removes. */
    Path directory(Cleanup cleanup) {
        return data != null ? data : cleanup.open(StoreOptions::createTemporary, StoreOptions::delete);
    }

    private static Path createTemporary() {
        try {
            return Files.createTempDirectory("weir-");
        } catch (IOException failure) {
            throw new WeirException(
                    "No temporary store can be made in " + System.getProperty("java.io.tmpdir")
                            + "; name a directory with --data.",
                    failure);
        }
    }

    private static void delete(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException failure) {
            throw new WeirException("The temporary store in " + directory + " could not be removed.", failure);
        }
    }
}
