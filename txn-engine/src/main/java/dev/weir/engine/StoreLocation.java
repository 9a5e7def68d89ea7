package dev.weir.engine;

import dev.weir.host.Location;
import dev.weir.store.DerbyStore;
import dev.weir.store.MemoryStore;
import java.nio.file.Path;

/** Where a store is, or is to be made. It holds nothing open. Its {@code toString} is fit to show. */
public sealed interface StoreLocation permits Location {
    /** An embedded store in a folder of its own inside this directory. */
    static StoreLocation directory(Path directory) {
        return new Location(directory.toString(), () -> DerbyStore.open(directory), () -> DerbyStore.exists(directory));
    }

    /** For tests: each open finds an empty store, which vanishes with its engine. */
    static StoreLocation memory() {
        return new Location("memory", MemoryStore::new, () -> false);
    }

    /** Whether there is a store here. */
    boolean exists();
}
