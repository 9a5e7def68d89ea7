package dev.weir.gateway.peers;

import dev.weir.WeirException;
import dev.weir.gateway.policy.Keyset;
import dev.weir.topology.Item;
import dev.weir.topology.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys that a lent machine has fetched, by stream. It fetches again when an item has been encrypted with a new one. */
final class Keyring {
    /** An item, and the keys that encrypt its answer. */
    record Opened(Item item, Keyset keys) {}

    private final Function<String, Map<String, @Nullable Object>> fetch;
    private final Map<String, Keyset> known = new HashMap<>();

    Keyring(Function<String, Map<String, @Nullable Object>> fetch) {
        this.fetch = fetch;
    }

    synchronized Opened open(String stream, Item encrypted) {
        return tryKnown(stream, encrypted).orElseGet(() -> {
            if (fetch.apply(stream).get("keyset") instanceof Map<?, ?> json) {
                known.put(stream, new Keyset(Json.write(json)));
            }
            return tryKnown(stream, encrypted)
                    .orElseThrow(() -> new WeirException("No key of \"" + stream + "\" opens its item."));
        });
    }

    private Optional<Opened> tryKnown(String stream, Item encrypted) {
        Keyset keys = known.getOrDefault(stream, Keyset.NONE);
        return keys.decrypt(encrypted).map(item -> new Opened(item, keys));
    }
}
