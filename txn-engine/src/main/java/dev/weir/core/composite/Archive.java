package dev.weir.core.composite;

import dev.weir.Status;
import dev.weir.Type;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.core.common.FailureReason;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The archive log: a few bytes for each composite that ends, from which it can be found and rolled back later. */
public final class Archive {
    private static final List<Status> STATUSES =
            List.of(Status.COMPLETED, Status.PARTIAL, Status.SHED, Status.ROLLED_BACK);
    private static final int STATUS_MASK = 3;
    private static final int HAS_KEY = 4;
    private static final int HAS_HEADERS = 8;
    private static final int HAS_REASON = 16;
    private static final int REFUSED = 32;
    private static final int HAS_NOTE = 64;
    private static final int HAS_FAMILY = 128;

    /** A composite as it ended. One that ends a second time has a second record, which replaces the first. */
    @SuppressWarnings("ArrayRecordComponent") // Records are never compared.
    public record Ended(
            long id,
            int origin,
            Status status,
            @Nullable String key,
            long eventTime,
            Map<String, String> headers,
            @Nullable FailureReason trouble,
            @Nullable String note,
            byte[] commits,
            Family family) {}

    private final ByteSink sink = new ByteSink();
    private long oldest = Long.MAX_VALUE;
    private long lastId;
    private long lastTime;

    /** Where the last record goes on after its id and time. */
    private int lastOffset;

    public void add(Composite composite, Status status) {
        boolean undone = status == Status.ROLLED_BACK;
        Map<String, String> headers = undone ? Map.of() : composite.terms.headers();
        FailureReason trouble = FailureReason.orShed(composite.trouble, composite.shed);
        sink.writeSigned(composite.id - lastId);
        sink.writeSigned(composite.eventTime - lastTime);
        lastOffset = sink.size();
        sink.writeVarLong(composite.origin.code());
        sink.writeByte(STATUSES.indexOf(status)
                | (composite.key == null ? 0 : HAS_KEY)
                | (headers.isEmpty() ? 0 : HAS_HEADERS)
                | (trouble == null ? 0 : HAS_REASON)
                | (composite.note == null ? 0 : HAS_NOTE)
                | (composite.family.orNull() == null ? 0 : HAS_FAMILY)
                | (trouble != null && trouble.refused() ? REFUSED : 0));
        if (composite.key != null) {
            sink.writeString(composite.key);
        }
        if (!headers.isEmpty()) {
            sink.writeVarLong(headers.size());
            headers.forEach((name, value) -> {
                sink.writeString(name);
                sink.writeString(value);
            });
        }
        if (trouble != null) {
            sink.writeString(trouble.reason());
        }
        if (composite.note != null) {
            sink.writeString(composite.note);
        }
        if (composite.family.orNull() != null) {
            Codec.of(Type.of(Family.class)).write(composite.family.continuedBy(null), sink);
        }
        int committed = undone ? 0 : composite.commits.size();
        sink.writeVarLong(committed);
        sink.append(composite.commits.array(), 0, committed);
        lastId = composite.id;
        lastTime = composite.eventTime;
        oldest = Math.min(oldest, lastId);
    }

    /** Gives a reader the record that has just been added. */
    public void readLast(Consumer<Ended> reader) {
        read(new ByteSource(sink.array(), lastOffset, sink.size() - lastOffset), lastId, lastTime, id -> true, reader);
    }

    public int size() {
        return sink.size();
    }

    public Entry seal(long position) {
        Entry entry = new Entry(Log.ARCHIVE, position, oldest, sink.toByteArray());
        sink.clear();
        oldest = Long.MAX_VALUE;
        lastId = 0;
        lastTime = 0;
        return entry;
    }

    public static void read(Entry entry, LongPredicate wanted, Consumer<Ended> reader) {
        ByteSource source = new ByteSource(entry.bytes());
        long id = 0;
        long time = 0;
        while (source.hasMore()) {
            id += source.readSigned();
            time += source.readSigned();
            read(source, id, time, wanted, reader);
        }
    }

    private static void read(ByteSource source, long id, long time, LongPredicate wanted, Consumer<Ended> reader) {
        int origin = source.readVarInt();
        int flags = source.readByte();
        String key = (flags & HAS_KEY) == 0 ? null : source.readString();
        Map<String, String> headers = (flags & HAS_HEADERS) == 0 ? Map.of() : readHeaders(source);
        FailureReason trouble =
                (flags & HAS_REASON) == 0 ? null : new FailureReason(source.readString(), (flags & REFUSED) != 0, null);
        String note = (flags & HAS_NOTE) == 0 ? null : source.readString();
        Family family = (flags & HAS_FAMILY) == 0
                ? Family.NONE
                : Codec.of(Type.of(Family.class)).read(source);
        if (wanted.test(id)) {
            reader.accept(new Ended(
                    id,
                    origin,
                    STATUSES.get(flags & STATUS_MASK),
                    key,
                    time,
                    headers,
                    trouble,
                    note,
                    source.readBytes(),
                    family));
        } else {
            source.skip(source.readVarInt());
        }
    }

    private static Map<String, String> readHeaders(ByteSource source) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (int left = source.readVarInt(); left > 0; left--) {
            headers.put(source.readString(), source.readString());
        }
        return headers;
    }
}
