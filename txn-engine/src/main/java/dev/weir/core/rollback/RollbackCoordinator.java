package dev.weir.core.rollback;

import dev.weir.compensation.RollbackIntent;
import dev.weir.compensation.RollbackIntent.Cause;
import dev.weir.compensation.RollbackPlan;
import dev.weir.compensation.RollbackPlan.Undo;
import dev.weir.core.common.FailureReason;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Step.Stage;
import dev.weir.core.schema.Origin;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.OpenTable.Stamp;
import dev.weir.core.time.Timers;
import dev.weir.graph.Graph;
import dev.weir.scheduler.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/** Takes composites backward: from the intent, through their calls settling, to the last compensation. */
public final class RollbackCoordinator {
    private final Graph graph;
    private final Schema schema;
    private final Scheduler scheduler;
    private final Composites composites;
    private final Observer observer;
    private final Families families;
    private final Timers timers;
    private final StepControl control;
    private final Deque<Follower> followers = new ArrayDeque<>();

    public RollbackCoordinator(
            Graph graph,
            Schema schema,
            Scheduler scheduler,
            Composites composites,
            Observer observer,
            Timers timers,
            StepControl control,
            Families families) {
        this.families = families;
        this.graph = graph;
        this.schema = schema;
        this.scheduler = scheduler;
        this.composites = composites;
        this.observer = observer;
        this.timers = timers;
        this.control = control;
    }

    /** What is left for the caller to do with a composite that is rolling back. */
    public enum Next {
        /** There was nothing to undo. */
        END,
        /** Others have read its writes, and the archive must be searched for them before it advances. */
        FIND_READERS,
        ADVANCE
    }

    /** A parent or a child that must be advanced, because of what has become of a relative. */
    public record Follower(Composite composite, Next next) {}

    public void follow(Composite relative) {
        followers.add(new Follower(relative, Next.ADVANCE));
    }

    public boolean hasFollowers() {
        return !followers.isEmpty();
    }

    public Follower nextFollower() {
        return followers.remove();
    }

    public void failWithChild(Composite parent, FailureReason trouble) {
        enlistRelative(parent, Cause.FAILURE, trouble);
    }

    void enlistChild(Composite child) {
        child.read |= graph.cascades() && child.origin.kind() == Origin.Kind.ARCHIVE;
        enlistRelative(child, Cause.PARENT, FailureReason.saying("It was rolled back with its parent."));
    }

    private void enlistRelative(Composite relative, Cause cause, FailureReason trouble) {
        if (relative.rollback == null) {
            followers.add(
                    new Follower(relative, enlist(relative, new RollbackPlan(relative.id), cause, trouble, false)));
        } else {
            follow(relative);
        }
    }

    /** A required unit has given up. */
    public Next fail(Step step, FailureReason trouble) {
        Composite composite = step.composite;
        boolean alone = composite.firstTask() == step && step.sibling() == null;
        if (!alone || composite.family.link() != null || composite.hasCommitted() || step.attempts > 0) {
            return enlist(composite, new RollbackPlan(composite.id), Cause.FAILURE, trouble, false);
        }
        // The usual refusal meets no commit and no call, so there is nothing to plan.
        composite.trouble = trouble;
        control.drop(step);
        observer.rollingBack(composite, Cause.FAILURE);
        return Next.END;
    }

    /** A committed unit has read a write to a cascading table. If that write is to be undone, so is the reader. */
    public Next wasRead(Stamp write, Composite reader) {
        Composite writer = composites.get(write.composite());
        if (writer == null) {
            return Next.ADVANCE;
        }
        if (!writer.read) {
            writer.read = true;
            composites.touch(writer);
        }
        if (writer.rollback != null && !writer.rollback.compensated.contains(write.seq())) {
            return enlist(reader, writer.rollback.plan, Cause.CASCADE, cascadeOf(writer.id), false);
        }
        return Next.ADVANCE;
    }

    static FailureReason cascadeOf(long victim) {
        return FailureReason.saying("It was rolled back in the cascade of composite " + victim + ".");
    }

    /**
     * Makes a composite part of a plan, with the intent to roll back if it had none. The caller advances it afterward.
     *
     * @param traced whether its readers are already known
     */
    Next enlist(Composite composite, RollbackPlan plan, Cause cause, FailureReason trouble, boolean traced) {
        if (composite.rollback != null) {
            merge(plan, composite.rollback.plan);
            return Next.ADVANCE;
        }
        RollbackIntent rollback = new RollbackIntent(cause, plan);
        composite.rollback = rollback;
        composite.trouble = trouble;
        composite.early = false;
        composites.touch(composite);
        plan.join(composite.id);
        boolean failed = cause == Cause.FAILURE && !trouble.refused();
        for (Commit commit : composite.allCommits()) {
            commit.timers().forEach(timer -> timers.withdraw(timer, composite.id, failed));
        }
        for (Step step : composite.steps()) {
            if (step.stage() == Stage.FORWARD && (!step.hasCallOut() || step.isComputing())) {
                control.abandon(step);
            }
        }
        families.running(composite).forEach(this::enlistChild);
        rollback.tracing = composite.read && !traced;
        return rollback.tracing ? Next.FIND_READERS : Next.ADVANCE;
    }

    private void merge(RollbackPlan into, RollbackPlan other) {
        if (into != other) {
            into.absorb(other);
            for (long id : other.members()) {
                Composite member = member(id);
                rollback(member).plan = into;
                composites.touch(member);
            }
        }
    }

    /** Opens the compensations that the plan now allows. Once there are none left, it gives the composites that are to end. */
    public List<Composite> advance(Composite composite) {
        RollbackIntent rollback = rollback(composite);
        RollbackPlan plan = rollback.plan;
        if (!rollback.begun && composite.firstTask() == null) {
            rollback.begun = true;
            composites.touch(composite);
            observer.rollingBack(composite, rollback.cause);
        }
        if (rollback.begun && !rollback.tracing && !plan.isSettled(composite.id)) {
            plan.settle(
                    composite.id,
                    composite.standing().stream()
                            .map(commit -> new Undo(composite.id, commit.seq(), commit.unit(schema)))
                            .toList());
        }
        if (plan.isFinished()) {
            return plan.members().stream().map(this::member).toList();
        }
        plan.ready().forEach(this::open);
        return List.of();
    }

    private void open(Undo undo) {
        if (families.stands(undo.seq())) {
            return;
        }
        Composite composite = member(undo.composite());
        Step step = composite.stepAt(undo.unit());
        if (step == null) {
            composites.touch(composite);
            control.restart(compensation(composite, undo.seq()));
        } else if (step.standsAside()) {
            step.standAside(false);
            composites.touch(composite);
            scheduler.release(step);
        }
    }

    /** Opens the step that compensates a commit. */
    public Step compensation(Composite composite, long seq) {
        Commit commit = composite.standing().stream()
                .filter(other -> other.seq() == seq)
                .findFirst()
                .orElseThrow();
        Step step = Step.compensating(composite, commit, graph, schema);
        scheduler.open(step);
        return step;
    }

    /** Whether a compensation may act now. If a reader has joined its cascade since it was queued, it stands aside. */
    public boolean mayProceed(Step step) {
        if (isNext(step)) {
            return true;
        }
        if (step.needsCall()) {
            scheduler.freeWorker(step.unit());
        }
        control.rollBackSql(step);
        step.standAside(true);
        step.hold();
        scheduler.requeue(step);
        return false;
    }

    public boolean isNext(Step compensation) {
        return rollback(compensation.composite).plan.permits(seq(compensation));
    }

    /** A compensation has committed. */
    public void compensated(Step step) {
        rollback(step.composite).compensated.add(seq(step));
        if (step.prepared() == null) {
            retire(step);
        }
    }

    /** A compensation is over, its SQL included, so those after it may go. */
    public void retire(Step step) {
        rollback(step.composite).plan.compensated(seq(step));
    }

    private static long seq(Step compensation) {
        return Objects.requireNonNull(compensation.commit).seq();
    }

    private Composite member(long id) {
        return Objects.requireNonNull(composites.get(id));
    }

    static RollbackIntent rollback(Composite composite) {
        return Objects.requireNonNull(composite.rollback);
    }
}
