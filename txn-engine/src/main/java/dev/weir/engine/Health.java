package dev.weir.engine;

import java.util.List;

/**
 * Whether an engine needs attention.
 *
 * @param problems one sentence for each, fit to show; none if it is up
 */
public record Health(State state, List<String> problems) {
    public enum State {
        UP,
        /** It runs, but work is parked or paused, input is refused, or a program or the store is holding it up. */
        DEGRADED,
        /** It has stopped or is closed, and does nothing more. */
        DOWN
    }
}
