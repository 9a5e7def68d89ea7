package dev.weir.topology.server;

import dev.weir.topology.Item;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A step outside any transaction: for a heavy node's worker, for a peer's, and for rehearsing init.
 *
 * @param scratch with none, using state or a timer is an error
 * @param outputs takes what is sent, by the output's name
 */
public record DetachedStep(
        String node, List<String> inputs, @Nullable State scratch, BiConsumer<String, Item> outputs) implements Step {
    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public void send(String output, Item item) {
        outputs.accept(output, item);
    }

    @Override
    public State state() {
        if (scratch == null) {
            throw new IllegalStateException("A heavy node has no state and no timers, nor has one on a peer.");
        }
        return scratch;
    }

    @Override
    public void after(String key, Duration delay) {
        state();
    }

    @Override
    public void every(String key, Duration period) {
        state();
    }

    @Override
    public void cancel(String key) {
        state();
    }
}
