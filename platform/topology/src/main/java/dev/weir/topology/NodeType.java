package dev.weir.topology;

import java.util.Map;

/** What a topology can name: a kind of operator, sensor or actuator. */
public interface NodeType {
    /** Its name in a topology. */
    String name();

    /** One sentence that says what it does. */
    String description();

    /** Each parameter that it takes, with a few words on it. Any other is refused. */
    default Map<String, String> parameters() {
        return Map.of();
    }
}
