package dev.weir.core;

import dev.weir.WeirException;
import dev.weir.graph.Graph;
import dev.weir.table.Tables;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Takes a running core to another composition. That is an open without the replay: the unfinished composites are
 * stored, new {@link Parts} recover them from the same rows, and what lives only in memory is handed over. All of it is
 * one transaction on the tables, so a refusal leaves the old parts as they were.
 *
 * <p>A call's result belongs to the code that made it. So no call starts while those in flight run out, and one that is
 * still out at the deadline is treated like one that timed out.
 */
final class Changeover {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final long NOT_SET = Long.MIN_VALUE;

    private final Parts old;
    private final Graph next;
    private final long parcels;
    private final long deadline;
    private final Consumer<Parts> done;
    private final Consumer<WeirException> refused;
    private long pause = FIRST_PAUSE_MILLIS;
    private long triedAt;
    private long nextTry;
    private boolean over;

    /** Of the parcels that were let in before admission was held, some may still be on their way. */
    Changeover(
            Parts old,
            Graph next,
            long parcels,
            long timeoutMillis,
            Consumer<Parts> done,
            Consumer<WeirException> refused) {
        this.old = old;
        this.next = next;
        this.parcels = parcels;
        this.done = done;
        this.refused = refused;
        deadline = old.clocks.steady + timeoutMillis;
        nextTry = old.clocks.steady;
        // A beat is input like any other, and with a quick one the work in the way would never be drained.
        old.timers.hold(true);
    }

    /** Makes the change if its time has come, and says whether it tried. */
    boolean advance() {
        long now = old.clocks.steady;
        if (nextTry == NOT_SET) {
            // A try takes long where much is unfinished, and the work in the way must get at least as long.
            nextTry = now + Math.max(pause, now - triedAt);
            pause = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause);
        }
        boolean late = now >= deadline;
        if (old.counts.parcels < parcels || (!late && now < nextTry && old.isBusy())) {
            return false;
        }
        old.scheduler.holdCalls(true);
        if (!late && (!old.scheduler.isCalm() || old.searches.arePending())) {
            return false;
        }
        old.scheduler.holdCalls(false);
        attempt(late);
        return true;
    }

    private void attempt(boolean late) {
        Parts fresh;
        try {
            fresh = open();
        } catch (Misfit misfit) {
            Composite obstacle = old.composites.get(misfit.composite);
            if (late || obstacle == null || obstacle.dormant || !old.isBusy()) {
                refuse(misfit);
            }
            triedAt = old.clocks.steady;
            nextTry = NOT_SET;
            return;
        } catch (WeirException e) {
            refuse(e);
            return;
        }
        over = true;
        done.accept(fresh);
    }

    private Parts open() {
        if (old.searches.arePending()) {
            throw new WeirException("A rollback is still searching the journal. Try again when it has ended.");
        }
        old.composites.all().forEach(Changeover::requireNoPreparedSql);
        old.composites.seal();
        Tables tables = old.journal.tables;
        Parts fresh;
        Recovery recovery;
        tables.begin();
        try {
            fresh = new Parts(next, old.foundation);
            recovery = Recovery.restore(fresh);
        } catch (WeirException e) {
            tables.rollback();
            throw e;
        }
        tables.commit();
        for (Composite composite : old.composites.all()) {
            composite.handTicketsTo(Objects.requireNonNull(fresh.composites.get(composite.id)));
        }
        fresh.gatherer.takeOver(old.gatherer);
        fresh.timekeeper.takeOver(old.timekeeper);
        fresh.calls.takeOver(old.calls);
        try {
            recovery.resume();
        } catch (WeirException e) {
            throw new IllegalStateException("The old composition is gone, so this is no refusal.", e);
        }
        return fresh;
    }

    private static void requireNoPreparedSql(Composite composite) {
        for (Step step = composite.firstStep(); step != null; step = step.nextStep()) {
            if (step.prepared != null) {
                throw new Misfit(
                        composite.id,
                        "Composite " + composite.id + " has SQL that is prepared and not yet committed, in unit \""
                                + step.unit() + "\". Try again when it has gone on.",
                        null);
            }
        }
    }

    void refuse(WeirException why) {
        over = true;
        old.scheduler.holdCalls(false);
        old.timers.hold(false);
        refused.accept(why);
    }

    boolean isOver() {
        return over;
    }

    /** When, by the steady clock, time alone will next move it on. */
    long wakeAt() {
        if (old.counts.parcels < parcels) {
            return Long.MAX_VALUE;
        }
        return nextTry > old.clocks.steady ? Math.min(nextTry, deadline) : deadline;
    }
}
