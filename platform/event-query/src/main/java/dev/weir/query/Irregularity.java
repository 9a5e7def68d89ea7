package dev.weir.query;

import java.time.Instant;
import java.util.Optional;

/**
 * A report that could not be applied at its own time.
 *
 * @param report with the time that it claimed
 * @param appliedAt the instant at which it counts instead; empty if it was set aside
 */
public record Irregularity(Report report, Kind kind, Optional<Instant> appliedAt) {
    /** What was the matter. */
    public enum Kind {
        /** Its instant had been evaluated. It counts at the first that had not. */
        LATE,
        /** It was late, and its signal had already given a newer report. It was set aside. */
        OUTDATED,
        /** Its time was more than a minute ahead of the engine's clock. It counts when it arrived. */
        EARLY,
        /** The catalog has no such service. It was set aside. */
        UNKNOWN_SERVICE,
        /** A stream's item held something that is neither true nor false. It was set aside, and is given as false. */
        NOT_A_STATE
    }
}
