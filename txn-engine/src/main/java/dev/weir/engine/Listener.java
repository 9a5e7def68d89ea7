package dev.weir.engine;

import java.time.Duration;

/**
 * Hears what an engine does, once that is durable: in order, one event at a time, and off the engine's threads. It may
 * use the engine. What it throws is logged. Events are not stored, so a crash can lose the last of them; for what must
 * not be lost, use {@link dev.weir.Composition.Builder#whenIncomplete} or a derived stream.
 */
public interface Listener {
    /** A composite has ended, in whatever way.
     *
     * @param origin the name of its stream, or of the program that was invoked or timed
     * @param latency from its admission until its end was durable, to the millisecond
     */
    default void ended(Outcome outcome, String origin, Duration latency) {}

    /** An attempt, forward or backward, has thrown something other than a refusal. */
    default void attemptFailed(long id, String unit, Throwable error) {}

    default void parked(Parked parked) {}

    /** The engine's health has changed, as it does when the {@link Options#watchdog watchdog} names a program. */
    default void healthChanged(Health health) {}

    /** It was over 100,000 events behind, and so many were dropped rather than kept in memory. */
    default void missed(long events) {}
}
