package dev.weir.engine;

import dev.weir.Status;
import java.time.Duration;
import java.util.Map;

/**
 * An engine's counts.
 *
 * @param ended how many composites have ended in each way since it was opened
 * @param shed how many times each unit was shed since then, by its name
 * @param unfinished the composites that have not ended, the waiting and parked ones included
 * @param waiting those that wait for a signal or are parked
 * @param timers the pending timers
 * @param queueDelay the age of the oldest unit that lacks only capacity
 */
public record Stats(
        Map<Status, Long> ended,
        Map<String, Long> shed,
        int unfinished,
        int waiting,
        int timers,
        Duration queueDelay) {}
