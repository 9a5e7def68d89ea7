package dev.weir.gateway.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.topology.Entry;
import dev.weir.topology.Platform;
import dev.weir.topology.Publication;
import dev.weir.topology.Receipt;
import dev.weir.topology.Schema;
import dev.weir.topology.StreamInfo;
import dev.weir.topology.TopologyException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** The way into a stream for a message of any protocol. Any thread may use it, and none is blocked. */
public final class Publisher implements AutoCloseable {
    private static final int LANES = Math.max(2, Runtime.getRuntime().availableProcessors());

    private final Platform platform;
    private final List<ExecutorService> lanes = Stream.generate(
                    () -> Executors.newSingleThreadExecutor(Daemons.named("weir-publisher")))
            .limit(LANES)
            .toList();

    public Publisher(Platform platform) {
        this.platform = platform;
    }

    /**
     * Adds all of a message's items or none, and completes once they are durable. Messages for one stream keep the order
     * of these calls. The caller bounds how many are in flight.
     */
    public CompletableFuture<Receipt> publish(Message message) {
        ExecutorService lane = lanes.get(Math.floorMod(message.stream().hashCode(), LANES));
        return CompletableFuture.completedFuture(message)
                .thenComposeAsync(same -> platform.publish(publication(message).keyed(message.idempotencyKey())), lane);
    }

    @Override
    public void close() {
        lanes.forEach(ExecutorService::shutdown);
    }

    private Publication publication(Message message) {
        Message.Spelling spelling = message.spelling();
        byte[] payload = message.payload();
        if (payload.length == 0) {
            throw new TopologyException("The body is empty; send a JSON object, an array, JSON Lines or CSV.");
        }
        if (spelling.format() == Format.ENTRIES) {
            List<Entry> entries = Entries.readLines(message.stream(), new String(payload, UTF_8));
            Items.requireRoomFor(entries.size());
            return entries.isEmpty() || message.producer().isEmpty()
                    ? Publication.of(
                            message.stream(), entries.stream().map(Entry::item).toList())
                    : Entries.copy(message.stream(), entries, message.producer());
        }
        Items items = new Items(spelling.timeField());
        if (spelling.format() == Format.JSON || (spelling.format() == Format.AUTO && beginsAsJson(payload))) {
            JsonItems.read(payload, items);
        } else {
            CsvItems.read(payload, schema(message.stream()), spelling.decimal(), items);
        }
        return Publication.of(message.stream(), items.list()).from(message.producer(), message.last());
    }

    private Schema schema(String stream) {
        return platform.streams().stream()
                .filter(known -> known.name().equals(stream))
                .map(StreamInfo::schema)
                .findFirst()
                .orElse(Schema.ANY);
    }

    /** Goes by the first visible ASCII character, which passes over a byte-order mark. */
    private static boolean beginsAsJson(byte[] payload) {
        for (byte character : payload) {
            if (character > ' ') {
                return character == '{' || character == '[';
            }
        }
        return false;
    }
}
