package dev.weir.core.admission;

import dev.weir.core.common.CheckedBatch;
import dev.weir.core.composite.BatchWatermarks;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Family;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Trigger;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Journal;
import dev.weir.core.schema.Origin;
import dev.weir.core.time.Signals;
import dev.weir.core.time.Timekeeper;
import dev.weir.core.time.Watermarks;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.scheduler.Scheduler;
import org.jspecify.annotations.Nullable;

/** Makes composites, gives them their first steps, and enters them into the scheduler. */
public final class CompositeStarter {
    /** A composite that has needed more room than this for its commit is not kept as a spare. */
    private static final int MOST_SPARE_BYTES = 16 << 10;

    private final Graph graph;
    private final Journal journal;
    private final Clocks clocks;
    private final Scheduler scheduler;
    private final Composites composites;
    private final Observer observer;
    private final Timekeeper timekeeper;
    private final Signals signals;
    private final Watermarks watermarks;

    /** By their origins, the steps of composites that are over, each still with its composite and its trigger. */
    private final @Nullable Step[] spares;

    public CompositeStarter(
            Graph graph,
            Journal journal,
            Clocks clocks,
            Scheduler scheduler,
            Composites composites,
            Observer observer,
            Timekeeper timekeeper,
            Signals signals,
            Watermarks watermarks) {
        this.watermarks = watermarks;
        this.graph = graph;
        this.journal = journal;
        this.clocks = clocks;
        this.scheduler = scheduler;
        this.composites = composites;
        this.observer = observer;
        this.timekeeper = timekeeper;
        this.signals = signals;
        spares = new Step[graph.streams().size() + graph.programs().size()];
    }

    /** Starts a composite. Only input from outside may have to wait for the clock. */
    public Composite start(Origin origin, CheckedBatch arrival, boolean outside) {
        Composite composite = make(origin, arrival, outside, null);
        enter(composite);
        return composite;
    }

    public Composite startChild(Origin origin, CheckedBatch arrival, BatchWatermarks inherited, Family.Link link) {
        Composite child = make(origin, arrival, false, inherited, Family.of(link));
        enter(child);
        return child;
    }

    /** Makes a composite with its first steps. It must be entered, or taken at once, before another is made. A derived batch may inherit its watermarks. */
    Composite make(Origin origin, CheckedBatch arrival, boolean outside, @Nullable BatchWatermarks inherited) {
        return make(origin, arrival, outside, inherited, Family.NONE);
    }

    private Composite make(
            Origin origin, CheckedBatch arrival, boolean outside, @Nullable BatchWatermarks inherited, Family family) {
        boolean timed = arrival.eventTime() != CheckedBatch.UNTIMED;
        long eventTime = timed ? arrival.eventTime() : clocks.now;
        Step spare = takeSpare(origin);
        Composite composite = spare == null ? new Composite(origin) : spare.composite;
        composite.begin(
                journal.next(),
                arrival,
                eventTime,
                clocks.age(),
                arrival.terms().prefix(graph));
        composite.watermarks = inherited != null ? inherited : watermarks.admit(origin, eventTime, timed, outside);
        composite.family = family;
        composites.addNew(composite);
        observer.admitted(composite);
        if (spare == null) {
            for (ProgramNode program : origin.programs()) {
                schedule(composite, feed(new Trigger(program, Trigger.NO_INPUT, null), composite));
            }
        } else {
            for (int i = 0; i < spare.triggers.size(); i++) {
                feed(spare.triggers.get(i), composite);
            }
            scheduler.open(spare);
        }
        composite.early = outside && (timed || origin.stream() != null) && timekeeper.isEarly(eventTime);
        return composite;
    }

    private static Trigger feed(Trigger first, Composite composite) {
        first.input = composite.input;
        first.encoded = composite.encoded;
        return first;
    }

    private @Nullable Step takeSpare(Origin origin) {
        if (origin.kind() != Origin.Kind.STREAM && origin.kind() != Origin.Kind.INVOCATION) {
            return null;
        }
        Step spare = spares[placeOf(origin)];
        spares[placeOf(origin)] = null;
        return spare;
    }

    /** The inlet of invocations follows those of the streams. */
    private static int placeOf(Origin origin) {
        return origin.inlet()
                + (origin.stream() == null ? origin.programs().get(0).index() : 0);
    }

    /** Keeps the objects of a composite that has ended in the run that it was admitted for. Nothing else refers to them. */
    public void reuse(Step step) {
        Composite composite = step.composite;
        if (composite.commits.array().length <= MOST_SPARE_BYTES) {
            composites.forget(composite);
            step.clear();
            spares[placeOf(composite.origin)] = step;
        }
    }

    /** Gives a new composite's only step, if that can run now. Otherwise it enters the composite, and gives null. */
    @Nullable
    Step takeOrEnter(Composite composite) {
        composites.recallAheadOf(composite, scheduler);
        Step step = composite.firstStep();
        if (step != null && !composite.early && scheduler.takeAtOnce(step, composite.key)) {
            return step;
        }
        place(composite);
        return null;
    }

    /** Makes a trigger's unit due. */
    public void schedule(Composite composite, Trigger trigger) {
        Step step = composite.stepAt(trigger.program.unit());
        if (step == null) {
            step = Step.forward(composite, trigger.program);
            scheduler.open(step);
        }
        step.add(trigger);
        if (trigger.children != 0) {
            step.hold();
        }
        if (trigger.wait != null) {
            // One that is recovered has its number.
            if (trigger.wait.number() == 0) {
                observer.waits(step, trigger.wait.signal());
            }
            signals.await(step, trigger);
        }
    }

    /** The same as {@link #enter}, for a composite that was taken at once and has work left. */
    public void enterLate(Composite composite) {
        watermarks.hold(composite);
        composite.takeTurn(scheduler);
    }

    /** Gives a new or recovered composite its place in the orders. */
    public void enter(Composite composite) {
        composites.recallAheadOf(composite, scheduler);
        place(composite);
    }

    private void place(Composite composite) {
        watermarks.hold(composite);
        if (composite.early) {
            timekeeper.hold(composite);
        }
        // An early invocation must not hold up the timers of its key that are due before it.
        if (!composite.early || composite.origin.stream() != null) {
            composite.takeTurn(scheduler);
        }
        scheduler.review(composite);
    }
}
