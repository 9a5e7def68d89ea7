package dev.weir.store;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class DerbyStoreTest extends StoreContract {
    @TempDir
    Path directory;

    @Override
    Store open() {
        if (!DerbyStore.exists(directory)) {
            Stores.copyEmptyTo(directory);
        }
        return DerbyStore.open(directory, Stores.EAGER);
    }
}
