package dev.weir.store;

import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/**
 * A store in embedded Derby. It keeps everything in a folder named {@code weir-store} and touches nothing else in its
 * directory. A trim drops whole tables at once; the rest of the trimmed bytes leave the disk a minute later, or a
 * minute after the next open. After a failed write it takes no more until it is opened again.
 */
public final class DerbyStore implements Store {
    private final SqlStore store;

    private DerbyStore(SqlStore store) {
        this.store = store;
    }

    /**
     * Opens the store in a directory, making both if need be.
     *
     * @throws WeirException if the store is in use, damaged or of a newer format, or cannot be written
     */
    public static DerbyStore open(Path directory) {
        return open(directory, Housekeeping.DEFAULT);
    }

    /** Whether the directory holds a store. One whose creation was cut short does not count. */
    public static boolean exists(Path directory) {
        return StoreDirectory.holdsStore(directory);
    }

    static DerbyStore open(Path directory, Housekeeping settings) {
        Path absolute = directory.toAbsolutePath();
        Worker worker = new Worker("weir-store-opener");
        try {
            return new DerbyStore(worker.call(() -> boot(absolute, settings)));
        } catch (SQLException failure) {
            throw DerbyFailures.explain(absolute, "opened", failure);
        } finally {
            worker.stop();
        }
    }

    @Override
    public void append(List<Entry> entries) {
        store.append(entries);
    }

    @Override
    public void read(Log log, long from, long oldestAtMost, Predicate<Entry> reader) {
        store.read(log, from, oldestAtMost, reader);
    }

    @Override
    public void trim(Log log, long through) {
        store.trim(log, through);
    }

    @Override
    public long trimmed(Log log) {
        return store.trimmed(log);
    }

    @Override
    public void close() {
        store.close();
    }

    private static SqlStore boot(Path directory, Housekeeping settings) throws IOException, SQLException {
        DerbyDatabase database = new DerbyDatabase(directory, StoreDirectory.lock(directory));
        try {
            database.boot();
            return new SqlStore(database, settings);
        } catch (IOException | SQLException | RuntimeException | Error failure) {
            try {
                database.close();
            } catch (WeirException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }
}
