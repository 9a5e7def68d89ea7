package dev.weir.graph;

import dev.weir.Order;
import dev.weir.Program;
import dev.weir.Retry;
import java.util.LinkedHashSet;
import java.util.Set;

/** A unit as declared. Only its builder writes to it. */
public final class UnitSpec {
    public final String name;
    public final Set<Program<?>> programs = new LinkedHashSet<>();
    public Order order = Order.BATCH;
    public int leastWorkers;
    public int mostWorkers = 16;

    /** The least time between attempts, or 0 for no rate limit. */
    public double millisPerAttempt;

    public Retry retry = Retry.attempts(3);
    public Retry compensationRetry = Retry.attempts(10);
    public boolean parks;

    public UnitSpec(String name) {
        this.name = name;
    }
}
