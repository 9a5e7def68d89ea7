package dev.weir.store;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;

class DerbyStoreTest extends StoreContract {
    /** Small generations and no delay, so that housekeeping runs beside every test. */
    static final Housekeeping EAGER = new Housekeeping(1 << 20, Duration.ZERO);

    @TempDir
    Path directory;

    @Override
    Store open() {
        return DerbyStore.open(directory, EAGER);
    }
}
