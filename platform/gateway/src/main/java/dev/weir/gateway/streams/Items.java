package dev.weir.gateway.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.topology.Item;
import dev.weir.topology.TopologyException;
import dev.weir.topology.server.Limits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the items of one message, within the limits. */
final class Items {
    static final int MAX_ITEMS = 100_000;
    static final int MAX_ITEM_BYTES = 1_000_000;

    private final List<Item> items = new ArrayList<>();
    private final Instant arrival = Instant.now();
    private final String timeField;
    private long bytes;

    Items(String timeField) {
        this.timeField = timeField;
    }

    void add(long line, Map<String, @Nullable Object> fields) {
        requireRoomFor(items.size() + 1);
        Item item;
        try {
            item = Item.of(timeField.isEmpty() ? arrival : time(line, fields), fields);
        } catch (IllegalArgumentException tooDeep) {
            throw mistake(line, String.valueOf(tooDeep.getMessage()));
        }
        int length = item.json().getBytes(UTF_8).length;
        bytes += length;
        if (length > MAX_ITEM_BYTES) {
            throw new TooLargeException("The body, line " + line + ": the item is larger than 1 MB.");
        }
        if (bytes > Limits.MAX_PUBLICATION_BYTES) {
            throw new TooLargeException(
                    "The body, line " + line + ": the items so far are larger than 4 MB as JSON; send them in parts.");
        }
        items.add(item);
    }

    List<Item> list() {
        return items;
    }

    static void requireRoomFor(int count) {
        if (count > MAX_ITEMS) {
            throw new TooLargeException("There are more than 100,000 items; send them in parts.");
        }
    }

    static TopologyException mistake(long line, String problem) {
        return new TopologyException("The body, line " + line + ": " + problem);
    }

    private Instant time(long line, Map<String, @Nullable Object> fields) {
        Object value = fields.containsKey(timeField)
                ? fields.get(timeField)
                : fields.keySet().stream()
                        .filter(timeField::equalsIgnoreCase)
                        .findFirst()
                        .map(fields::get)
                        .orElse(null);
        if (value == null) {
            throw mistake(line, "the item has no field \"" + timeField + "\" for its time.");
        }
        return Moments.read(value)
                .orElseThrow(() -> mistake(line, "\"" + value + "\" is not " + Moments.SPELLINGS + "."));
    }
}
