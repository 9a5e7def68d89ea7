package dev.weir.topology.runtime;

import dev.weir.topology.Item;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step outside any transaction, which collects what is sent: for a heavy node's worker, and for rehearsing init. */
final class DetachedStep implements Step {
    final List<Hop> sent = new ArrayList<>();

    private final Station station;
    private final @Nullable State scratch;

    /** With no state, using state or a timer is an error. */
    DetachedStep(Station station, @Nullable State scratch) {
        this.station = station;
        this.scratch = scratch;
    }

    @Override
    public String node() {
        return station.node.id;
    }

    @Override
    public List<String> inputs() {
        return station.inputs;
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public void send(String output, Item item) {
        sent.add(Hop.item(output, item));
    }

    @Override
    public State state() {
        if (scratch == null) {
            throw new IllegalStateException("A heavy node has no state and no timers.");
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
