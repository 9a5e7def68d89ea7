package dev.weir.backup;

import dev.weir.WeirException;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.store.Store;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** A backup, as a store that can only be read. */
public final class BackupStore implements Store {
    private record Section(long offset, long trimmed) {}

    private final Path file;
    private final Map<Log, Section> sections = new EnumMap<>(Log.class);
    private final long bytes;

    /**
     * Checks the whole file.
     *
     * @throws WeirException if it is no backup, or one that is cut short, damaged or of a newer format
     */
    public BackupStore(Path file) {
        this.file = file;
        try (InputStream stream = Files.newInputStream(file)) {
            BackupReader reader = new BackupReader(file, stream, 0);
            reader.readHeader();
            for (Log log : BackupFormat.LOGS) {
                sections.put(log, new Section(reader.offset(), reader.readLog(log, entry -> true)));
            }
            reader.readEnd();
            bytes = reader.offset();
        } catch (IOException e) {
            throw explain(file, e);
        }
    }

    @Override
    public void read(Log log, long from, long oldestAtMost, Predicate<Entry> reader) {
        try (InputStream stream = Files.newInputStream(file)) {
            new BackupReader(file, stream, section(log).offset())
                    .readLog(
                            log,
                            entry -> entry.position() < from || entry.oldest() > oldestAtMost || reader.test(entry));
        } catch (IOException e) {
            throw explain(file, e);
        }
    }

    @Override
    public long trimmed(Log log) {
        return section(log).trimmed();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long freeBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public void append(List<Entry> entries) {
        throw readOnly();
    }

    @Override
    public void trim(Log log, long through) {
        throw readOnly();
    }

    @Override
    public void close() {}

    private Section section(Log log) {
        return Objects.requireNonNull(sections.get(log));
    }

    private WeirException readOnly() {
        return new WeirException("The backup " + file + " can only be read. Restore it first.");
    }

    private static WeirException explain(Path file, IOException failure) {
        return failure instanceof EOFException
                ? new WeirException("The backup " + file + " is cut short; use a whole copy.", failure)
                : BackupFormat.failed(file, "read", failure);
    }
}
