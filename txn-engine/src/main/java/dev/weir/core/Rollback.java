package dev.weir.core;

import dev.weir.compensation.RollbackPlan;
import java.util.Set;
import java.util.TreeSet;

/** A composite's durable intent to roll back, and how far that has come. */
final class Rollback {
    enum Cause {
        FAILURE,
        REQUEST,
        CASCADE
    }

    final Cause cause;

    /** The numbers of its commits that have been compensated. */
    final Set<Long> compensated = new TreeSet<>();

    RollbackPlan plan;

    /** Whether its calls have settled, so that it now only goes backward. */
    boolean begun;

    /** Whether the journal is still being searched for its readers. */
    boolean tracing;

    Rollback(Cause cause, RollbackPlan plan) {
        this.cause = cause;
        this.plan = plan;
    }
}
