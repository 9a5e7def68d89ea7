package dev.weir.cli;

import dev.weir.engine.ClosedStore;
import dev.weir.engine.StoreLocation;
import java.io.File;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flag of the commands that look into a store. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class ClosedStoreOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "The store: its directory or jdbc:postgresql: URL. Or a backup file.")
    String data;

    ClosedStore open() {
        return new File(data).isFile()
                ? ClosedStore.openBackup(Path.of(data))
                : ClosedStore.open(StoreLocation.parse(data));
    }
}
