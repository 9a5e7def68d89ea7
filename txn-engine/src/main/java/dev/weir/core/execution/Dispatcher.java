package dev.weir.core.execution;

import dev.weir.Refusal;
import dev.weir.Status;
import dev.weir.core.admission.Admission;
import dev.weir.core.admission.CompositeStarter;
import dev.weir.core.common.Causes;
import dev.weir.core.common.FailureReason;
import dev.weir.core.common.Lists;
import dev.weir.core.common.Logs;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.StalledSteps;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Step.Stage;
import dev.weir.core.composite.Trigger;
import dev.weir.core.execution.UnitEffects.Emitted;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Journal;
import dev.weir.core.rollback.Cascades;
import dev.weir.core.rollback.RollbackCoordinator;
import dev.weir.core.rollback.StepControl;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.OutputLog;
import dev.weir.core.tables.OpenTable.Stamp;
import dev.weir.core.time.Signals;
import dev.weir.disk.Fetch;
import dev.weir.disk.Fetches;
import dev.weir.graph.ProgramNode;
import dev.weir.scheduler.Scheduler;
import dev.weir.scheduler.Task;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves steps along: runs them, acts on their commits, and retries, parks or gives up those that fail. */
public final class Dispatcher {
    private final Journal journal;
    private final Clocks clocks;
    private final OutputLog outputs;
    private final Scheduler scheduler;
    private final Composites composites;
    private final StalledSteps stalls;
    private final Router router;
    private final Observer observer;
    private final Signals signals;
    private final CompositeStarter starter;
    private final Admission admission;
    private final StepControl control;
    private final RollbackCoordinator rollbacks;
    private final Cascades cascades;
    private final CallTracker calls;
    private final Families families;
    private final Children children;
    private final UnitRunner runner;
    private final CompositeFinisher finisher;
    private final FailureLog failureLog;
    private boolean following;

    public Dispatcher(
            Journal journal,
            Clocks clocks,
            OutputLog outputs,
            Scheduler scheduler,
            Composites composites,
            StalledSteps stalls,
            Router router,
            Observer observer,
            Signals signals,
            CompositeStarter starter,
            Admission admission,
            StepControl control,
            RollbackCoordinator rollbacks,
            Cascades cascades,
            CallTracker calls,
            UnitRunner runner,
            CompositeFinisher finisher,
            Families families,
            Children children) {
        this.families = families;
        this.children = children;
        this.journal = journal;
        this.clocks = clocks;
        this.outputs = outputs;
        this.scheduler = scheduler;
        this.composites = composites;
        this.stalls = stalls;
        this.router = router;
        this.observer = observer;
        this.signals = signals;
        this.starter = starter;
        this.admission = admission;
        this.control = control;
        this.rollbacks = rollbacks;
        this.cascades = cascades;
        this.calls = calls;
        this.runner = runner;
        this.finisher = finisher;

        failureLog = new FailureLog(clocks);
    }

    /** Does the next act of a step that the scheduler has chosen. */
    public void dispatch(Step step) {
        step.fetch = null;
        if (!step.isAnnounced()) {
            composites.touch(step.composite);
        }
        if (step.stage() == Stage.COMPENSATION && !rollbacks.mayProceed(step)) {
            return;
        }
        if (step.needsCall()) {
            calls.start(step);
            return;
        }
        ran(step, runner.run(step));
    }

    /** Runs the step of a composite that has just been admitted with nothing ahead of it, and is in no order yet. */
    public void runAtOnce(Step step) {
        Throwable error = runner.run(step);
        boolean done = error == null
                ? runner.effects.triggers.isEmpty() && runner.effects.children.isEmpty()
                : error instanceof Refusal && !step.unit().spec().parks;
        if (!done) {
            starter.enterLate(step.composite);
        }
        ran(step, error);
        // A commit that has read from a composite which is rolling back is itself rolled back.
        if (done && step.composite.rollback == null) {
            starter.reuse(step);
        }
    }

    private void ran(Step step, @Nullable Throwable error) {
        if (error == null) {
            committed(step);
        } else if (error instanceof Fetches.Miss miss) {
            await(step, miss.fetch);
        } else {
            step.misses = 0;
            failed(step, Causes.unwrapped(error), RetryRules.Kind.ON_TABLES);
        }
    }

    /** The step stays taken, with its place in each order and its call's result. A rollback may take it away meanwhile. */
    private void await(Step step, Fetch fetch) {
        step.misses++;
        step.fetch = fetch;
        fetch.whenFinished(() -> {
            if (step.fetch == fetch && step.state() == Task.State.TAKEN) {
                step.fetch = null;
                scheduler.requeue(step);
            }
        });
    }

    /** Acts on the result of an attempt, or on its timeout. */
    public void returned(Attempt attempt, Attempt.Result own) {
        Attempt.Result result = calls.returned(attempt, own);
        if (result == null) {
            return;
        }
        Step step = attempt.step;
        composites.touch(step.composite);
        if (step.stage() == Stage.FORWARD && step.composite.rollback != null) {
            control.abandon(step);
            advance(step.composite);
        } else if (result.error() != null) {
            failed(step, result.error(), result.outage() ? RetryRules.Kind.OUTAGE : RetryRules.Kind.PERMANENT_ERROR);
        } else if (step.stage() == Stage.CLEANUP) {
            control.drop(step);
            advance(step.composite);
        } else {
            step.callsSucceeded();
            scheduler.requeue(step);
        }
    }

    /** A decided SQL transaction has committed in every database. */
    public void sqlFinished(String transaction) {
        Step step = calls.finished(transaction);
        if (step != null) {
            composites.touch(step.composite);
            stalls.remove(step);
            scheduler.close(step);
            if (step.commit != null) {
                rollbacks.retire(step);
            }
            advance(step.composite);
        }
    }

    /** Counts a step that has failed as done by hand. */
    public void resolve(Step step, String note) {
        observer.resolved(step, note);
        step.composite.note = note;
        calls.stopWaiting(step);
        scheduler.take(step);
        if (step.stage() == Stage.CLEANUP) {
            control.drop(step);
            advance(step.composite);
        } else {
            runner.resolve(step);
            committed(step);
        }
    }

    private void committed(Step step) {
        Composite composite = step.composite;
        stalls.remove(step);
        observer.committed(step, runner.seq(), runner.readWriteSet);
        boolean forward = step.stage() == Stage.FORWARD;
        if (forward) {

            composite.cascades |= runner.readWriteSet != null && runner.readWriteSet.wroteCascading;
            children.committed(step, runner.seq(), runner.effects);
            carryOn(composite, runner.effects);
        } else {
            rollbacks.compensated(step);
        }
        publish(composite, runner.effects);
        if (step.prepared() == null) {
            scheduler.close(step);
        } else {
            calls.commitSql(step);
            stalls.add(step, 0);
        }
        if (forward && !runner.readFrom().isEmpty()) {
            for (Stamp write : List.copyOf(runner.readFrom())) {
                follow(rollbacks.wasRead(write, composite), composite);
            }
        }
        advance(composite);
    }

    private void carryOn(Composite composite, UnitEffects effects) {
        composite.irreversible |= effects.irreversible;
        if (!effects.replies.isEmpty()) {
            composite.replies = new LinkedHashMap<>(composite.replies);
            composite.replies.putAll(effects.replies);
        }
        boolean joins = false;
        for (int i = 0; i < effects.triggers.size(); i++) {
            Trigger trigger = effects.triggers.get(i);
            if (trigger.program.joins().isEmpty()) {
                starter.schedule(composite, trigger);
            } else {
                composite.unmet = Lists.plus(composite.unmet, trigger);
                joins = true;
            }
        }
        if (joins) {
            effects.triggers.stream()
                    .map(trigger -> trigger.program)
                    .distinct()
                    .forEach(join -> scheduleIfMet(composite, join));
        }
    }

    private void scheduleIfMet(Composite composite, ProgramNode join) {
        List<Trigger> triggers = composite.unmet.stream()
                .filter(trigger -> trigger.program == join)
                .toList();
        if (!triggers.isEmpty() && Trigger.meet(join, triggers)) {
            composite.unmet.removeIf(trigger -> trigger.program == join);
            triggers.forEach(trigger -> starter.schedule(composite, trigger));
        }
    }

    private void publish(Composite composite, UnitEffects effects) {
        for (int i = 0; i < effects.routed.size(); i++) {
            router.route(effects.routed.get(i));
        }
        for (int i = 0; i < effects.emitted.size(); i++) {
            Emitted emitted = effects.emitted.get(i);
            outputs.add(journal.next(), composite.id, emitted.stream().name(), emitted.payload());
            admission.derive(emitted.stream(), emitted.arrival(), emitted.payload(), composite);
        }
        for (int i = 0; i < effects.signals.size(); i++) {
            signals.send(effects.signals.get(i));
        }
    }

    /** A call, or a run on the tables, has failed. */
    private void failed(Step step, Throwable error, RetryRules.Kind kind) {
        control.rollBackSql(step);
        observer.failed(step, error);
        step.trouble = FailureReason.of(step.unit(), error);
        boolean forward = step.stage() == Stage.FORWARD;
        boolean refused = error instanceof Refusal;
        if (!refused) {
            Logs.ENGINE.log(Level.DEBUG, () -> "Composite " + step.composite.id + " failed at " + step.unit(), error);
        }

        step.failingMillis = refused ? step.failingMillis : stalls.add(step, 0);
        long wait = RetryRules.after(step, error, kind);
        if (wait == RetryRules.GIVE_UP) {
            step.lastError = null;
        }
        if (wait == RetryRules.GIVE_UP && !refused) {
            failureLog.gaveUp(step, step.trouble);
        }
        if (wait > 0) {
            scheduler.backOff(step, clocks.steady + wait);
        } else if (wait == 0) {
            scheduler.requeue(step);
        } else if (forward) {
            giveUp(step, step.trouble);
        } else {
            control.park(step, step.trouble);
        }
    }

    private void giveUp(Step step, FailureReason trouble) {
        Composite composite = step.composite;
        boolean required = composite.requires(step.unit());
        List<Composite> failing = families.failingWith(composite);
        if (required
                ? step.unit().spec().parks || families.hasStartedIrreversible(failing.get(failing.size() - 1))
                : step.hasStartedIrreversible()) {
            control.park(step, trouble);
            return;
        }
        step.giveUp();
        if (required) {
            composite.failedUnit = step.unit().name();
            follow(rollbacks.fail(step, trouble), composite);
            for (int i = 1; i < failing.size(); i++) {
                failing.get(i).failedUnit = step.unit().name();
                rollbacks.failWithChild(failing.get(i), trouble);
            }
        } else {
            composite.trouble = trouble;
            control.abandon(step);
        }
        advance(composite);
    }

    private void follow(RollbackCoordinator.Next next, Composite composite) {
        if (next == RollbackCoordinator.Next.END) {
            finisher.end(composite, Status.ROLLED_BACK);
        } else if (next == RollbackCoordinator.Next.FIND_READERS) {
            cascades.trace(composite, this::advance);
        }
    }

    public void shed(Step step) {
        Composite composite = step.composite;
        composites.touch(composite);
        composite.shed = Lists.plus(composite.shed, step.unit().name());

        stalls.remove(step);
        observer.shed(step);
        scheduler.close(step);
        advance(composite);
    }

    /** Ends a composite that has nothing left to do, or takes its rollback further. */
    public void advance(Composite composite) {
        advanceOne(composite);
        if (rollbacks.hasFollowers() && !following) {
            following = true;
            while (rollbacks.hasFollowers()) {
                RollbackCoordinator.Follower relative = rollbacks.nextFollower();
                follow(relative.next(), relative.composite());
                advanceOne(relative.composite());
            }
            following = false;
        }
    }

    private void advanceOne(Composite composite) {
        if (composite.ended) {
            return;
        }
        if (composite.rollback != null) {
            rollbacks.advance(composite).forEach(member -> finisher.end(member, Status.ROLLED_BACK));
            if (!composite.ended) {
                children.rollingBack(composite, composite.rollback, this::advance);
            }
        } else if (composite.firstTask() == null && !families.hasRunning(composite)) {
            finisher.finish(composite);
        }
    }
}
