package dev.weir.gateway.policy;

import dev.weir.WeirException;
import dev.weir.gateway.client.Unsealer;
import dev.weir.topology.Item;
import dev.weir.topology.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens items with the keys that it last had, and asks for more when those fail. */
public final class KeyFollower implements Unsealer {
    private final Supplier<Map<String, @Nullable Object>> keys;
    private Keyset keyset = Keyset.NONE;

    /** The supplier gives a fresh answer of {@code /policy/keys}. It is asked when an item needs a key that is new. */
    public KeyFollower(Supplier<Map<String, @Nullable Object>> keys) {
        this.keys = keys;
    }

    @Override
    public Item open(Item item) {
        if (!Keyset.looksSealed(item)) {
            return item;
        }
        return keyset.open(item).orElseGet(() -> openWithFreshKeys(item));
    }

    private Item openWithFreshKeys(Item item) {
        Map<String, @Nullable Object> answer = keys.get();
        keyset = answer.get("keyset") instanceof Map<?, ?> json ? new Keyset(Json.write(json)) : Keyset.NONE;
        Optional<Item> opened = keyset.open(item);
        if (opened.isEmpty() && Boolean.TRUE.equals(answer.get("secured"))) {
            throw new WeirException("An item of \"" + answer.get("stream")
                    + "\" has been altered, or was sealed too many keys ago. Read it again.");
        }
        // Anybody may publish what looks sealed to an open stream.
        return opened.orElse(item);
    }
}
