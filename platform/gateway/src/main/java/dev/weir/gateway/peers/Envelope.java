package dev.weir.gateway.peers;

import dev.weir.gateway.policy.Keyset;
import dev.weir.topology.Item;
import dev.weir.topology.Parameters;
import dev.weir.topology.json.Json;
import dev.weir.topology.json.JsonItem;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Seals an answer's content, and opens it. All of it is sealed, since an error may quote the item. */
final class Envelope {
    private Envelope() {}

    static Map<String, @Nullable Object> seal(Keyset keys, Map<String, @Nullable Object> answer) {
        String sealed = keys.seal(JsonItem.stored(0, Json.write(answer))).json();
        return Wire.object("type", answer.get("type"), "id", answer.get("id"), "sealed", sealed);
    }

    /** Throws if the answer is not sealed with these keys, or was made for another item. */
    static Parameters open(Keyset keys, Parameters envelope) {
        Item sealed = JsonItem.stored(0, envelope.text("sealed"));
        Parameters answer = keys.open(sealed)
                .map(opened -> new Parameters("$", opened.fields()))
                .orElseThrow(() -> envelope.mistake("sealed", "no key of the stream opens it."));
        if (!answer.value("id").equals(envelope.value("id"))) {
            throw envelope.mistake("sealed", "it answers another item.");
        }
        return answer;
    }
}
