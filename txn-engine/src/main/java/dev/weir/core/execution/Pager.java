package dev.weir.core.execution;

import dev.weir.WeirException;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.CompositeRows;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.PagedComposites;
import dev.weir.core.composite.PagedTickets;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Trigger;
import dev.weir.core.journal.Journal;
import dev.weir.core.schema.Schema;
import dev.weir.core.time.Signals;
import dev.weir.core.time.Watermarks;
import dev.weir.disk.Bytes;
import dev.weir.scheduler.Scheduler;
import dev.weir.scheduler.Task;
import dev.weir.scheduler.Waits.Wait;
import dev.weir.table.Rows;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Takes waiting composites off the heap, those that have rested longest first. {@link Recovery} brings them back.
 *
 * <p>Paging costs more than the rest of a wait, but an open or a takeover restores each composite that has not been paged.
 * So where the heap has room, only long waits are paged. However many those are, they end at a low rate.
 *
 * <p>One may go only if nothing on the heap has to look at it meanwhile. So it holds no later batch or window back, and no
 * cascade can take it in. It may stand in the order of its key if it is alone there: the next of that key recalls it.
 */
public final class Pager {
    /** A seal takes so many more than have just come, so that a backlog does not stall the core. */
    private static final int EXTRA_AT_ONCE = 512;

    private static final long LONG_WAIT_MILLIS = 60_000;

    /** Of those that shared their key, a seal looks at so many again, and at as many more as have just come. */
    private static final int AGAIN_AT_ONCE = 64;

    private static final int MOST_BYTES = Rows.MAX_VALUE_BYTES / 2;

    private final Journal journal;
    private final Schema schema;
    private final Scheduler scheduler;
    private final Composites composites;
    private final CompositeRows rows;
    private final PagedComposites paged;
    private final PagedTickets tickets;
    private final Signals signals;
    private final Watermarks watermarks;
    private int dormantBefore;

    public Pager(
            Journal journal,
            Schema schema,
            Scheduler scheduler,
            Composites composites,
            CompositeRows rows,
            PagedComposites paged,
            PagedTickets tickets,
            Signals signals,
            Watermarks watermarks) {
        this.journal = journal;
        this.schema = schema;
        this.scheduler = scheduler;
        this.composites = composites;
        this.rows = rows;
        this.paged = paged;
        this.tickets = tickets;
        this.signals = signals;
        this.watermarks = watermarks;
    }

    /** Called at a seal, once the composites have been stored. */
    public void pageOut() {
        int come = Math.max(0, composites.dormant() - paged.size() - dormantBefore);
        int most = EXTRA_AT_ONCE + come;
        composites.lookAgain(AGAIN_AT_ONCE + come);
        int looked = 0;
        for (Composite next; looked < most && (next = nextDue()) != null; looked++) {
            composites.lookedAt(next);
            if (!scheduler.isAloneInKeyOrder(next)) {
                composites.lookLater(next);
            } else if (mayGo(next)) {
                pageOut(next, next.standing());
            }
        }
        dormantBefore = composites.dormant() - paged.size();
        if (looked > 0) {
            tickets.sealed();
        }
    }

    /** Whether a seal would have a composite to look at. */
    public boolean isDue() {
        return nextDue() != null;
    }

    /** When, by the clock of ages, time alone will make one due. */
    public long wakeAt() {
        Composite first = next();
        return first == null || isDue() ? Long.MAX_VALUE : first.admitted + LONG_WAIT_MILLIS;
    }

    private @Nullable Composite next() {
        return composites.dormantBytes() > journal.restingBytes() ? composites.longestResting() : null;
    }

    private @Nullable Composite nextDue() {
        Composite first = next();
        boolean due = first != null
                && (journal.clocks.age() - first.admitted >= LONG_WAIT_MILLIS
                        || composites.dormantBytes() > journal.tables.spareBytes());
        return due ? first : null;
    }

    private boolean mayGo(Composite composite) {
        return composite.rollback == null
                && !composite.early
                && !composite.cascades
                && !holdsOthersBack(composite)
                && composite.steps().stream().allMatch(Pager::isUnbegun);
    }

    /** One whose own class rejects a value that it has stored could not be brought back. */
    private boolean isReadable(Commit commit) {
        try {
            commit.checkReadable(schema);
            return true;
        } catch (WeirException rejected) {
            return false;
        }
    }

    private static boolean isUnbegun(Step step) {
        return step.state() == Task.State.BLOCKED
                && step.stage() == Step.Stage.FORWARD
                && step.attempts == 0
                && step.failures == 0
                && !step.isAnnounced();
    }

    /** Whether the composition has its stream's later batches, or a window, wait for it. */
    boolean holdsOthersBack(Composite composite) {
        return watermarks.reachesWindows(composite)
                || (composite.terms.ordered()
                        && composite.origin.stream() != null
                        && scheduler.keepsStreamOrder(composite));
    }

    private void pageOut(Composite composite, List<Commit> commits) {
        if (!commits.stream().allMatch(commit -> commit.readFrom().isEmpty() && isReadable(commit))) {
            return;
        }
        byte[] stored = rows.bytes(composite);
        if (stored.length > MOST_BYTES) {
            return;
        }
        String lane = composite.keepsKeyOrder(scheduler) ? PagedComposites.laneOf(composite) : null;
        List<Wait> waits = signals.giveUp(composite);
        paged.add(
                composite.id,
                new PagedComposites.Paged(
                        stored,
                        composite.key,
                        lane,
                        form(composite, commits, lane != null),
                        waits.stream().map(Wait::number).toList(),
                        tickets.keep(composite)),
                waits);
        scheduler.withdraw(composite);
        composites.remove(composite);
    }

    /** A hash of all that a composition must fit, and of what decides the states of its units, but of no value. */
    private long form(Composite composite, List<Commit> commits, boolean inLane) {
        Set<String> parts = new TreeSet<>();
        parts.add("origin " + composite.origin.kind() + composite.origin.code() + " "
                + schema.input(composite.origin.programs().get(0)).code());
        parts.add("terms " + inLane + (composite.key == null) + composite.terms.ordered() + composite.terms.required());
        parts.add("shed " + composite.shed);
        parts.add("family " + composite.family.units() + codeOf(composite.family.next()));
        for (Step step : composite.steps()) {
            step.triggers.forEach(trigger -> parts.add("due " + form(trigger)));
        }
        composite.unmet.forEach(trigger -> parts.add("unmet " + form(trigger)));
        for (Commit commit : commits) {
            parts.add("commit " + commit.unitCode());
            commit.codes(schema).forEach(code -> parts.add("done " + code));
        }
        return Bytes.longHash(String.join("\n", parts).getBytes(StandardCharsets.UTF_8));
    }

    private String form(Trigger trigger) {
        return schema.input(trigger.program).code() + " " + trigger.source + codeOf(trigger.received)
                + (trigger.wait != null) + (trigger.children != 0);
    }

    private static String codeOf(@Nullable EncodedValue value) {
        return value == null ? " none " : " " + value.code() + " ";
    }
}
