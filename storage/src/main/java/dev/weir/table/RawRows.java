package dev.weir.table;

import dev.weir.codec.ByteSource;
import java.util.Iterator;
import java.util.stream.IntStream;

/** The rows of a table that has been loaded and not opened, as bytes to look at. */
public final class RawRows implements Iterable<RawRows.Row> {
    /** Each source ends where its bytes do. */
    public record Row(ByteSource key, ByteSource value) {}

    private final RawTable raw;

    RawRows(RawTable raw) {
        this.raw = raw;
    }

    public int size() {
        return raw.size();
    }

    public long bytes() {
        return raw.liveBytes();
    }

    @Override
    public Iterator<Row> iterator() {
        return IntStream.range(0, raw.limit())
                .filter(raw::isLive)
                .mapToObj(row -> new Row(raw.cells.key(row), raw.cells.value(row)))
                .iterator();
    }
}
