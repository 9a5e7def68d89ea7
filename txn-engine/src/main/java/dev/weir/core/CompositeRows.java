package dev.weir.core;

import dev.weir.Type;
import dev.weir.codec.ByteSink;
import dev.weir.codec.Codec;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps unfinished composites as rows. One that is too large for a row takes several. */
final class CompositeRows {
    private static final int ROW_BYTES = 1 << 20;

    record Piece(long composite, int index) {}

    record Loaded(StoredComposite stored, int rows) {}

    /** Made on first use, since an engine whose composites all end at once never needs it. */
    private static final class Form {
        static final Codec<StoredComposite> CODEC = Codec.of(Type.of(StoredComposite.class));
    }

    private final @Nullable Schema schema;
    private final Rows<Piece, byte[]> rows;
    private final ByteSink whole = new ByteSink();

    /** Without a schema they can only be read. */
    CompositeRows(Tables tables, @Nullable Schema schema) {
        this.schema = schema;
        rows = SystemTable.COMPOSITES.open(tables, Piece.class, byte[].class);
    }

    void store(Composite composite) {
        whole.clear();
        Form.CODEC.write(StoredComposite.of(composite, Objects.requireNonNull(schema)), whole);
        int count = 0;
        for (int from = 0; from < whole.size(); from += ROW_BYTES) {
            rows.put(
                    new Piece(composite.id, count++),
                    Arrays.copyOfRange(whole.array(), from, Math.min(whole.size(), from + ROW_BYTES)));
        }
        keepOnly(composite, count);
    }

    long bytes() {
        return rows.bytes();
    }

    void delete(Composite composite) {
        keepOnly(composite, 0);
    }

    private void keepOnly(Composite composite, int count) {
        for (int index = count; index < composite.storedRows; index++) {
            rows.delete(new Piece(composite.id, index));
        }
        composite.storedRows = count;
    }

    /** The ids of the stored composites, ascending. */
    List<Long> ids() {
        List<Long> ids = new ArrayList<>();
        rows.forEach((piece, bytes) -> {
            if (piece.index() == 0) {
                ids.add(piece.composite());
            }
        });
        ids.sort(null);
        return ids;
    }

    Loaded load(long id) {
        whole.clear();
        int count = 0;
        for (; rows.contains(new Piece(id, count)); count++) {
            byte[] bytes = Objects.requireNonNull(rows.get(new Piece(id, count)));
            whole.append(bytes, 0, bytes.length);
        }
        return new Loaded(Form.CODEC.decode(whole.toByteArray()), count);
    }
}
