package dev.weir.core.composite;

import dev.weir.core.common.FailureReason;
import dev.weir.core.schema.Schema;
import dev.weir.disk.Fetch;
import dev.weir.engine.Parked;
import dev.weir.engine.UnitProgress;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.StreamNode;
import dev.weir.graph.UnitNode;
import dev.weir.graph.UnitSet;
import dev.weir.scheduler.Task;
import dev.weir.spec.RetrySpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of one unit in one composite, forward or backward. Its life is the state machine in {@link Phase}, which only
 * the methods here move. The scheduler's {@link #state} says whether its next act may be done yet.
 */
public final class Step extends Task {
    /** What it does next. It may be closed in any phase. */
    private enum Phase {
        CALL(Stage.FORWARD, true),
        COMMIT(Stage.FORWARD, false),
        CLEAN_UP(Stage.CLEANUP, true),
        UNDO_CALL(Stage.COMPENSATION, true),
        UNDO_COMMIT(Stage.COMPENSATION, false),
        FINISH_SQL(Stage.FINISHING, false);

        final Stage stage;
        final boolean needsCall;

        Phase(Stage stage, boolean needsCall) {
            this.stage = stage;
            this.needsCall = needsCall;
        }

        boolean leadsTo(Phase next) {
            return switch (this) {
                case CALL -> next == COMMIT || next == CLEAN_UP;
                case COMMIT -> next == CALL || next == CLEAN_UP || next == FINISH_SQL;
                case UNDO_CALL -> next == UNDO_COMMIT;
                case UNDO_COMMIT -> next == UNDO_CALL || next == FINISH_SQL;
                case CLEAN_UP, FINISH_SQL -> false;
            };
        }
    }

    /** What is stored of its phase. After a crash its calls are made again, with the same keys. */
    public enum Stage {
        FORWARD,
        /** It will not commit, and its started calls are being cleaned up. */
        CLEANUP,
        COMPENSATION,
        /** It has committed, and waits for the second phase of its SQL. */
        FINISHING;

        public UnitProgress.Stage shown() {
            return switch (this) {
                case FORWARD, FINISHING -> UnitProgress.Stage.FORWARD;
                case CLEANUP -> UnitProgress.Stage.CLEANUP;
                case COMPENSATION -> UnitProgress.Stage.COMPENSATION;
            };
        }
    }

    /** One run of a program in its unit. */
    public record Run(ProgramNode program, int occurrence) {}

    private static final long NO_CALL = 0;

    public final Composite composite;
    public final List<Trigger> triggers = new ArrayList<>(2);

    /** For a compensation: what it undoes, and whether there is no code to run, since all that its unit did stands. */
    public final @Nullable Commit commit;

    private final boolean vacant;
    private Phase phase;

    /** How often its calls have been started in this stage. */
    public int attempts;

    /** How often it has failed in this stage, in a call or on the tables. */
    public int failures;

    /** Those of the failures that were no outage. */
    public int errors;

    /** The time from its first failure to its last. */
    public long failingMillis;

    /** Kept by {@link StalledSteps}: since when it has been failing, by the steady clock, or has waited for its SQL. */
    public long stalledSince = StalledSteps.NOT_STALLED;

    /** Whether its unit gave up, as against being overtaken by a rollback. */
    private boolean gaveUp;

    /** Its last failure. */
    public @Nullable FailureReason trouble;

    /** What its last run on the tables threw, until it gives up. It is not stored. */
    public @Nullable Throwable lastError;

    /** How often its run on the tables has been undone for want of a row, and the fetch that it waits for. */
    public int misses;

    public @Nullable Fetch fetch;

    /** The number of the attempt in flight. */
    private long call = NO_CALL;

    /** The number of its next attempt, if that is stored as started while the step still waits for a worker. */
    private long announced = NO_CALL;

    /** The SQL transaction that its call has prepared. */
    private @Nullable String prepared;

    private boolean standsAside;

    /** The runs whose compensating calls have been made. After a crash they are made again, with the same keys. */
    public Set<Run> undone = Set.of();

    private Step(
            Composite composite, UnitNode unit, UnitSet reach, Phase phase, @Nullable Commit commit, boolean vacant) {
        super(composite, unit, reach);
        this.composite = composite;
        this.phase = phase;
        this.commit = commit;
        this.vacant = vacant;
    }

    public static Step forward(Composite composite, ProgramNode first) {
        return new Step(composite, first.unit(), first.reach(), Phase.COMMIT, null, false);
    }

    public static Step compensating(Composite composite, Commit commit, Graph graph, Schema schema) {
        boolean possible = commit.obstacle(schema) == null;
        List<Commit.Done> undo = possible ? commit.toUndo(schema) : List.of();
        boolean calls = undo.stream().anyMatch(done -> done.program().spec().compensatingCall != null);
        return new Step(
                composite,
                commit.unit(schema),
                graph.noUnits(),
                calls ? Phase.UNDO_CALL : Phase.UNDO_COMMIT,
                commit,
                possible && undo.isEmpty());
    }

    private void moveTo(Phase next) {
        if (next != phase && !phase.leadsTo(next)) {
            throw new IllegalStateException("Unit \"" + unit() + "\" cannot go from " + phase + " to " + next + ".");
        }
        phase = next;
        announced = NO_CALL;
    }

    /**
     * Whether its next attempt may be stored as started before it is. After a crash that is a call in doubt, which for an
     * irreversible one would forbid a rollback. In a cascade, a reader may yet have to go first.
     */
    public boolean mayBeAnnounced() {
        if (announced != NO_CALL || !needsCall()) {
            return false;
        }
        return stage() == Stage.FORWARD
                ? !isComputing() && !Objects.requireNonNull(unit().caller()).spec().irreversible
                : !composite.cascades;
    }

    public void announce(long number) {
        announced = number;
    }

    public boolean isAnnounced() {
        return announced != NO_CALL;
    }

    /** Gives the number under which it was announced, and ends the announcement. */
    public long takeAnnounced() {
        long number = announced;
        announced = NO_CALL;
        return number;
    }

    /** An attempt with a number of its own goes to a worker. */
    public void callStarted(long number) {
        attempts++;
        call = number;
    }

    /** That attempt has returned or timed out, or its result is no longer wanted. */
    public void callEnded(@Nullable String preparedSql) {
        call = NO_CALL;
        prepared = preparedSql;
    }

    public void noteUndone(Run run) {
        undone = undone.isEmpty() ? new HashSet<>() : undone;
        undone.add(run);
    }

    public void callsSucceeded() {
        moveTo(commit == null ? Phase.COMMIT : Phase.UNDO_COMMIT);
    }

    /** Its prepared SQL is rolled back, so its calls must be made again. */
    public void sqlRolledBack() {
        moveTo(commit == null ? Phase.CALL : Phase.UNDO_CALL);
        prepared = null;
        undone = Set.of();
        triggers.forEach(trigger -> trigger.called = false);
    }

    /** It has committed, and its prepared SQL is to commit too. */
    public void finishSql() {
        moveTo(Phase.FINISH_SQL);
    }

    public void giveUp() {
        gaveUp = true;
    }

    /** It will not commit, and a call may have had its effect. */
    public void cleanUp() {
        moveTo(Phase.CLEAN_UP);
        attempts = 0;
        forgetFailures();
    }

    /** A compensation lets a reader that has joined its cascade go first, or takes its turn again. */
    public void standAside(boolean on) {
        standsAside = on;
        announced = NO_CALL;
    }

    public Stage stage() {
        return phase.stage;
    }

    public boolean needsCall() {
        return phase.needsCall;
    }

    public boolean hasCallOut() {
        return call != NO_CALL;
    }

    public boolean awaitsCall(long number) {
        return call == number;
    }

    public @Nullable String prepared() {
        return prepared;
    }

    public boolean gaveUp() {
        return gaveUp;
    }

    public boolean standsAside() {
        return standsAside;
    }

    /** Why no code can do a backward step, as a clause; null if some can. */
    public @Nullable String obstacle(Schema schema) {
        ProgramNode caller = unit().caller();
        if (phase == Phase.CLEAN_UP && (caller == null || caller.spec().cleanup() == null)) {
            return "the call of \"" + caller + "\" has started and has no cleanup";
        }
        return commit == null ? null : commit.obstacle(schema);
    }

    /** Whether its next act is a computation, which need not wait for its turn or for the disk. */
    public boolean isComputing() {
        ProgramNode caller = needsCall() ? unit().caller() : null;
        return caller != null && caller.spec().pure;
    }

    public @Nullable Step nextStep() {
        return (Step) sibling();
    }

    public void add(Trigger trigger) {
        triggers.add(trigger);
        widen(trigger.program.reach());
        if (trigger.program.spec().request != null) {
            moveTo(Phase.CALL);
        }
    }

    /** The triggers of its calling program, grouped by the run that each belongs to. */
    public List<List<Trigger>> callRuns() {
        ProgramNode caller = unit().caller();
        List<List<Trigger>> runs = new ArrayList<>(1);
        for (Trigger trigger : triggers) {
            if (trigger.program == caller) {
                if (runs.isEmpty() || !caller.spec().once) {
                    runs.add(new ArrayList<>(1));
                }
                runs.get(runs.size() - 1).add(trigger);
            }
        }
        return runs;
    }

    /** Its unit's own policy for failures in its present stage, if there is one. */
    public @Nullable RetrySpec retry() {
        return stage() == Stage.FORWARD ? unit().spec().retry : unit().spec().compensationRetry;
    }

    /** Makes a first step that has committed or been refused as new, with its triggers and its composite. */
    public void clear() {
        forgetFailures();
        gaveUp = false;
        trouble = null;
        for (int i = 0; i < triggers.size(); i++) {
            triggers.get(i).clear();
        }
        composite.clear();
    }

    public void forgetFailures() {
        failures = 0;
        errors = 0;
        failingMillis = 0;
    }

    public boolean isInDoubt() {
        return triggers.stream().anyMatch(trigger -> trigger.inDoubt);
    }

    public boolean hasStartedIrreversible() {
        ProgramNode caller = unit().caller();
        return caller != null && caller.spec().irreversible && isInDoubt();
    }

    public Parked asParked() {
        return new Parked(
                composite.id,
                unit().name(),
                stage().shown(),
                Objects.requireNonNull(trouble).reason());
    }

    /** Whether only a signal, a deadline or an operator can move it. */
    public boolean isDormant() {
        boolean dormant = state() == State.PARKED;
        for (int i = 0; i < triggers.size(); i++) {
            dormant |= triggers.get(i).wait != null || triggers.get(i).children != 0;
        }
        return dormant;
    }

    @Override
    protected boolean isOrdered() {
        return stage() == Stage.FORWARD;
    }

    @Override
    protected boolean needsWorker() {
        return needsCall();
    }

    @Override
    protected boolean runsAhead() {
        return isComputing();
    }

    @Override
    protected boolean isSheddable() {
        return !composite.requires(unit()) && stage() == Stage.FORWARD && attempts == 0;
    }

    @Override
    protected boolean isPausable() {
        return !vacant;
    }

    @Override
    protected boolean isUnbegun() {
        return stage() == Stage.FORWARD && attempts == 0 && !composite.hasCommitted();
    }

    @Override
    protected @Nullable StreamNode stream() {
        return composite.origin.stream();
    }

    @Override
    protected int priority() {
        return composite.terms.priority();
    }
}
