package dev.weir.core;

import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.engine.Output;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The output log, which holds the batches of all derived streams, and how far each subscriber has read it. */
public final class OutputLog {
    record SubscriberKey(String name, String stream) {}

    private final ByteSink sink = new ByteSink();
    private final Rows<SubscriberKey, Long> positions;
    private long lastId;

    OutputLog(Tables tables) {
        positions = SystemTable.SUBSCRIBERS.open(tables, SubscriberKey.class, Long.class);
    }

    void add(long id, long composite, Payload batch) {
        sink.writeVarLong(id - lastId);
        sink.writeVarLong(id - composite);
        sink.writeVarLong(batch.code());
        sink.writeBytes(batch.bytes());
        lastId = id;
    }

    int size() {
        return sink.size();
    }

    Entry seal(long position) {
        Entry entry = new Entry(Log.OUTPUT, position, 0, sink.toByteArray());
        sink.clear();
        lastId = 0;
        return entry;
    }

    public @Nullable Long position(String subscriber, String stream) {
        return positions.get(new SubscriberKey(subscriber, stream));
    }

    public void setPosition(String subscriber, String stream, long position) {
        positions.put(new SubscriberKey(subscriber, stream), position);
    }

    /** Picks one stream's outputs out of entries. Any thread may use it. */
    public static final class Reader<T> {
        private final Schema schema;
        private final String stream;

        Reader(Schema schema, String stream) {
            this.schema = schema;
            this.stream = stream;
        }

        public String stream() {
            return stream;
        }

        @SuppressWarnings("unchecked") // The stream's own codec reads it.
        public List<Output<T>> read(Entry entry, long after) {
            List<Output<T>> outputs = new ArrayList<>();
            ByteSource source = new ByteSource(entry.bytes());
            long id = 0;
            while (source.hasMore()) {
                id += source.readVarLong();
                long composite = id - source.readVarLong();
                int code = source.readVarInt();
                if (id > after && schema.name(code).equals(stream)) {
                    outputs.add(new Output<>(id, composite, (T) schema.unpack(new Payload(code, source.readBytes()))));
                } else {
                    source.skip(source.readVarInt());
                }
            }
            return outputs;
        }
    }
}
