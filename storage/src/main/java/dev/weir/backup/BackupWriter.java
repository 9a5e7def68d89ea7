package dev.weir.backup;

import dev.weir.WeirException;
import dev.weir.store.Contents;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.store.StoreFiles;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Writes a backup, one entry at a time. The file gets its name only once it is whole and on the disk. */
public final class BackupWriter {
    private final CRC32C crc = new CRC32C();
    private final DataOutputStream unchecked;
    private final DataOutputStream out;

    private BackupWriter(OutputStream file) {
        unchecked = new DataOutputStream(new BufferedOutputStream(file, BackupFormat.BUFFER_BYTES));
        out = new DataOutputStream(new CheckedOutputStream(unchecked, crc));
    }

    /** Throws a {@link WeirException} if the file exists or cannot be written, or the contents cannot be read */
    public static void write(Contents contents, Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw exists(file);
        }
        Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
        try {
            Path partial = Files.createTempFile(directory, "weir-backup-", ".partial");
            try {
                try (FileOutputStream stream = new FileOutputStream(partial.toFile())) {
                    new BackupWriter(stream).writeAll(contents);
                    stream.getFD().sync();
                }
                Files.move(partial, file);
            } finally {
                Files.deleteIfExists(partial);
            }
            StoreFiles.sync(directory);
        } catch (FileAlreadyExistsException e) {
            throw exists(file);
        } catch (IOException e) {
            throw BackupFormat.failed(file, "written", e);
        } catch (UncheckedIOException e) {
            throw BackupFormat.failed(file, "written", Objects.requireNonNull(e.getCause()));
        }
    }

    private static WeirException exists(Path file) {
        return new WeirException(file + " exists already, and a backup overwrites nothing. Name a new file.");
    }

    private void writeAll(Contents contents) throws IOException {
        out.write(BackupFormat.MAGIC);
        out.writeInt(BackupFormat.VERSION);
        writeChecksum();
        for (Log log : BackupFormat.LOGS) {
            crc.reset();
            out.writeByte(BackupFormat.LOGS.indexOf(log));
            out.writeLong(contents.trimmed(log));
            contents.read(log, this::writeEntry);
            out.writeLong(BackupFormat.END_OF_LOG);
            writeChecksum();
        }
        out.flush();
    }

    private void writeEntry(Entry entry) {
        try {
            out.writeLong(entry.position());
            out.writeLong(entry.oldest());
            out.writeInt(entry.bytes().length);
            writeChecksum();
            out.write(entry.bytes());
            writeChecksum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeChecksum() throws IOException {
        unchecked.writeInt((int) crc.getValue());
    }
}
