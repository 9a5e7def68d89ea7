package dev.weir.topology;

import java.time.Duration;
import java.util.List;

/**
 * Items for one stream, which are admitted together or not at all.
 *
 * @param idempotencyKey if not empty, a second publication with it to this stream adds nothing, and gets the first one's
 *     answer
 * @param producer if not empty, the items have that producer's consecutive positions, which end at {@code last}, and
 *     those that it has published to this stream before are left out
 * @param messageId if not empty, a second publication with it to this stream within {@link #MESSAGE_LIFETIME} adds
 *     nothing. It is for retransmissions, whose ids are soon used again.
 */
public record Publication(
        String stream, List<Item> items, String idempotencyKey, String producer, long last, String messageId) {
    /** As long as CoAP may repeat a message, and less than it waits to use an id again. */
    public static final Duration MESSAGE_LIFETIME = Duration.ofMinutes(4);

    /** The most that the items of one publication take as JSON. */
    public static final int MAX_BYTES = 4_000_000;

    public Publication {
        items = List.copyOf(items);
    }

    public static Publication of(String stream, List<Item> items) {
        return new Publication(stream, items, "", "", 0, "");
    }

    public Publication keyed(String idempotencyKey) {
        return new Publication(stream, items, idempotencyKey, producer, last, messageId);
    }

    public Publication from(String producer, long last) {
        return new Publication(stream, items, idempotencyKey, producer, last, messageId);
    }

    public Publication sentAs(String messageId) {
        return new Publication(stream, items, idempotencyKey, producer, last, messageId);
    }
}
