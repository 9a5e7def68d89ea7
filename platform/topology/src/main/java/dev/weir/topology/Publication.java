package dev.weir.topology;

import java.util.List;

/**
 * Items for one stream, which are admitted together or not at all. They take at most 4 MB as JSON.
 *
 * @param idempotencyKey if not empty, a second publication with it to this stream adds nothing, and gets the first one's
 *     answer
 * @param producer if not empty, the items have that producer's consecutive positions, which end at {@code last}, and
 *     those that it has published to this stream before are left out
 * @param messageId if not empty, a second publication with it to this stream within four minutes adds
 *     nothing. It is for retransmissions, whose ids are soon used again.
 */
public record Publication(
        String stream, List<Item> items, String idempotencyKey, String producer, long last, String messageId) {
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
