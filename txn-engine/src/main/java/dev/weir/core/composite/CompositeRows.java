package dev.weir.core.composite;

import dev.weir.Type;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.core.journal.SystemTable;
import dev.weir.core.schema.Schema;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps unfinished composites as rows. Joined, a composite's rows hold its head, its commits in parts, an empty part, and
 * its progress. The head and the commits never change, so they go into rows that are written once.
 */
public final class CompositeRows {
    private static final int ROW_BYTES = 1 << 20;

    /** Less than this is cheaper to write again than to give a row of its own. */
    private static final int LEAST_FINAL_BYTES = 64;

    record Piece(long composite, int index) {}

    public record Loaded(StoredComposite stored, int rows) {}

    /** Made on first use, since an engine whose composites all end at once never needs it. */
    private static final class Form {
        static final Codec<StoredComposite.Head> HEAD = Codec.of(Type.of(StoredComposite.Head.class));
        static final Codec<StoredComposite.Progress> PROGRESS = Codec.of(Type.of(StoredComposite.Progress.class));
    }

    private final @Nullable Schema schema;
    private final Rows<Piece, byte[]> rows;
    private final ByteSink whole = new ByteSink();

    /** Without a schema they can only be read. */
    public CompositeRows(Tables tables, @Nullable Schema schema) {
        this.schema = schema;
        rows = SystemTable.COMPOSITES.open(tables, Piece.class, byte[].class);
    }

    void store(Composite composite) {
        Schema codes = Objects.requireNonNull(schema);
        whole.clear();
        if (composite.finalRows == 0) {
            Form.HEAD.write(StoredComposite.head(composite, codes), whole);
            composite.encoded = null;
        }
        writeCommits(composite.commits.array(), composite.finalCommitBytes, composite.commits.size());
        if (whole.size() >= LEAST_FINAL_BYTES) {
            composite.finalRows = putRows(composite.id, composite.finalRows);
            composite.finalCommitBytes = composite.commits.size();
        }
        composite.storedRows = putLastRows(
                composite.id, StoredComposite.progress(composite, codes), composite.finalRows, composite.storedRows);
    }

    /** Stores each composite again, as this reads it. */
    public void rewrite(Function<ByteSource, StoredComposite> reader) {
        for (long id : ids()) {
            Loaded loaded = load(id, reader);
            whole.clear();
            Form.HEAD.write(loaded.stored().head(), whole);
            writeCommits(loaded.stored().commits(), 0, loaded.stored().commits().length);
            putLastRows(id, loaded.stored().progress(), 0, loaded.rows());
        }
    }

    /** Writes the commits between two offsets as one part, if there are any. */
    private void writeCommits(byte[] commits, int from, int to) {
        if (from < to) {
            whole.writeVarLong(to - from);
            whole.append(commits, from, to - from);
        }
    }

    private void writeProgress(StoredComposite.Progress progress) {
        whole.writeVarLong(0);
        Form.PROGRESS.write(progress, whole);
    }

    /** Says how many rows the composite takes now. */
    private int putLastRows(long id, StoredComposite.Progress progress, int first, int rowsBefore) {
        writeProgress(progress);
        int count = putRows(id, first);
        delete(id, count, rowsBefore);
        return count;
    }

    /** Moves what has been written into rows, and gives the index after the last. */
    private int putRows(long id, int first) {
        int index = first;
        for (int from = 0; from < whole.size(); from += ROW_BYTES) {
            rows.put(
                    new Piece(id, index++),
                    Arrays.copyOfRange(whole.array(), from, Math.min(whole.size(), from + ROW_BYTES)));
        }
        whole.clear();
        return index;
    }

    static StoredComposite read(ByteSource source) {
        StoredComposite.Head head = Form.HEAD.read(source);
        ByteSink commits = new ByteSink();
        for (byte[] part = source.readBytes(); part.length > 0; part = source.readBytes()) {
            commits.append(part, 0, part.length);
        }
        return new StoredComposite(head, commits.toByteArray(), Form.PROGRESS.read(source));
    }

    void delete(Composite composite) {
        delete(composite.id, 0, composite.storedRows);
        composite.storedRows = 0;
    }

    private void delete(long id, int from, int to) {
        for (int index = from; index < to; index++) {
            rows.delete(new Piece(id, index));
        }
    }

    /** The ids of the stored composites, ascending. */
    public List<Long> ids() {
        List<Long> ids = new ArrayList<>();
        rows.forEach((piece, bytes) -> {
            if (piece.index() == 0) {
                ids.add(piece.composite());
            }
        });
        ids.sort(null);
        return ids;
    }

    public Loaded load(long id) {
        return load(id, CompositeRows::read);
    }

    private Loaded load(long id, Function<ByteSource, StoredComposite> reader) {
        whole.clear();
        int count = 0;
        for (byte[] row; (row = rows.get(new Piece(id, count))) != null; count++) {
            whole.append(row, 0, row.length);
        }
        return new Loaded(reader.apply(new ByteSource(whole.toByteArray())), count);
    }

    /** A composite in one piece, with its inputs in today's shapes. Its rows may still have earlier ones. */
    public byte[] bytes(Composite composite) {
        Schema codes = Objects.requireNonNull(schema);
        whole.clear();
        Form.HEAD.write(StoredComposite.head(composite, codes), whole);
        writeCommits(composite.commits.array(), 0, composite.commits.size());
        writeProgress(StoredComposite.progress(composite, codes));
        return whole.toByteArray();
    }
}
