package dev.weir.gateway.devices.mqtt;

import dev.weir.gateway.devices.Records;
import dev.weir.gateway.devices.Topic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The item that each stream's new subscribers get first. */
final class Retained {
    private static final String PREFIX = "retained\n";

    private final Records records;
    private final Map<String, String> items;

    Retained(Records records) {
        this.records = records;
        items = records.load(PREFIX);
    }

    /** An empty item clears. It completes when that is durable. */
    CompletableFuture<Void> put(String stream, String item) {
        if (item.isEmpty() ? items.remove(stream) != null : !item.equals(items.put(stream, item))) {
            records.put(PREFIX + stream, item);
        }
        return records.saved();
    }

    /** Empty if there is none. */
    String item(String stream) {
        return items.getOrDefault(stream, "");
    }

    List<String> streams(Topic topic) {
        return topic.isExact()
                ? List.of(topic.text())
                : items.keySet().stream().filter(topic::matches).toList();
    }
}
