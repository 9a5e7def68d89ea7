package dev.weir.gateway.policy;

import dev.weir.WeirException;
import dev.weir.gateway.client.Decrypter;
import dev.weir.topology.Item;
import dev.weir.topology.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decrypts items with the keys that it last had, and asks for more when those fail. */
public final class KeyFollower implements Decrypter {
    private final Supplier<Map<String, @Nullable Object>> keys;
    private Keyset keyset = Keyset.NONE;

    /** The supplier gives a fresh answer of {@code /policy/keys}. It is asked when an item needs a key that is new. */
    public KeyFollower(Supplier<Map<String, @Nullable Object>> keys) {
        this.keys = keys;
    }

    @Override
    public Item decrypt(Item item) {
        if (!Keyset.looksEncrypted(item)) {
            return item;
        }
        return keyset.decrypt(item).orElseGet(() -> decryptWithFreshKeys(item));
    }

    private Item decryptWithFreshKeys(Item item) {
        Map<String, @Nullable Object> answer = keys.get();
        keyset = answer.get("keyset") instanceof Map<?, ?> json ? new Keyset(Json.write(json)) : Keyset.NONE;
        Optional<Item> opened = keyset.decrypt(item);
        if (opened.isEmpty() && Boolean.TRUE.equals(answer.get("secured"))) {
            throw new WeirException("An item of \"" + answer.get("stream")
                    + "\" has been altered, or was encrypted too many keys ago. Read it again.");
        }
        // Anybody may publish what looks encrypted to an open stream.
        return opened.orElse(item);
    }
}
