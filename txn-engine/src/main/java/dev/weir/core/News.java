package dev.weir.core;

import dev.weir.engine.Listener;

/** One event for the listeners. */
@FunctionalInterface
public interface News {
    /** Tells one listener, given the wall time at which it became durable. */
    void tell(Listener listener, long durableAt);
}
