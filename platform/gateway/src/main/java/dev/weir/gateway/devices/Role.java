package dev.weir.gateway.devices;

import dev.weir.topology.Parameters;
import dev.weir.topology.json.Json;
import dev.weir.topology.server.Layer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an outside node stands in the graph. A mere consumer has no layer, and may listen to every one.
 *
 * @param publishes the streams that it makes, which lie in its layer
 */
record Role(@Nullable Layer layer, List<String> publishes) {
    static final Role CONSUMER = new Role(null, List.of());

    static Role read(String text) {
        Parameters json = new Parameters("$", Json.parseObject(text));
        return new Role(json.has("layer") ? Layer.parse(json.text("layer"), "layer") : null, json.texts("publishes"));
    }

    Map<String, Object> toJson() {
        return layer == null ? Map.of() : Map.of("layer", layer.toString(), "publishes", publishes);
    }
}
