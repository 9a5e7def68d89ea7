package dev.weir.topology;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One run of an {@link Operator}. It is valid only during the method that it was handed to. */
public interface Step {
    /** The node's id, which also names its default output. */
    String node();

    /** The names of the inputs that are bound now, in the order of their bindings. */
    List<String> inputs();

    /** The engine's clock. */
    Instant now();

    /** Sends an item on the default output. */
    default void send(Item item) {
        send(node(), item);
    }

    /** Sends an item on an output. Any but the default is the stream {@code node.output}, and needs no declaring. */
    void send(String output, Item item);

    /** The node's own rows. */
    State state();

    /** Calls {@link Operator#timer} once after a delay. It is durable, and replaces any timer of that key. */
    void after(String key, Duration delay);

    /** Calls {@link Operator#timer} after each period. */
    void every(String key, Duration period);

    void cancel(String key);
}
