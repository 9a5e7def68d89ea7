package dev.weir.core.execution;

import dev.weir.WeirException;
import dev.weir.compensation.RollbackIntent;
import dev.weir.compensation.RollbackPlan;
import dev.weir.core.admission.CompositeStarter;
import dev.weir.core.admission.Gatherer;
import dev.weir.core.admission.KeptFailures;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.CheckedBatch;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.Lists;
import dev.weir.core.common.StoredWorkMismatch;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.CompositeRows;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Family;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.PagedComposites;
import dev.weir.core.composite.PagedTickets;
import dev.weir.core.composite.StalledSteps;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Step.Stage;
import dev.weir.core.composite.StoredComposite;
import dev.weir.core.composite.StoredComposite.StoredRollback;
import dev.weir.core.composite.StoredComposite.StoredStep;
import dev.weir.core.composite.StoredComposite.StoredTrigger;
import dev.weir.core.composite.StoredComposite.StoredWait;
import dev.weir.core.composite.Trigger;
import dev.weir.core.journal.Clocks;
import dev.weir.core.rollback.Cascades;
import dev.weir.core.rollback.RollbackCoordinator;
import dev.weir.core.rollback.StepControl;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.Codebook;
import dev.weir.core.schema.Origins;
import dev.weir.core.schema.Schema;
import dev.weir.core.time.Timers;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.UnitNode;
import dev.weir.scheduler.Scheduler;
import dev.weir.scheduler.Task.State;
import dev.weir.scheduler.Waits.Wait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the stored work going again, or refuses a composition that it no longer fits. Nothing is run twice to do so. */
public final class Recovery {
    private static final String NEWER = "A newer version wrote it. Finish that work with that version.";
    private static final String FINISH = "Finish that work with the earlier one.";
    private static final String FINISH_OR_DROP =
            "Finish that work with the earlier one, or give it up with dropProgram in changes(...).";

    /** What a composite that an upgrade brings back is allowed of the heap's budget. */
    private static final int RECALLED_BYTES = 2000;

    private final Graph graph;
    private final Clocks clocks;
    private final Origins origins;
    private final Scheduler scheduler;
    private final Composites composites;
    private final CompositeRows compositeRows;
    private final StalledSteps stalls;
    private final Router router;
    private final Observer observer;
    private final Timers timers;
    private final CompositeStarter starter;
    private final Gatherer gatherer;
    private final KeptFailures failures;
    private final StepControl control;
    private final RollbackCoordinator rollbacks;
    private final Cascades cascades;
    private final Dispatcher dispatcher;
    private final PagedComposites paged;
    private final PagedTickets tickets;
    private final Pager pager;
    private final int mostRecalled;
    private final List<Composite> restored = new ArrayList<>();

    /** The tickets of those that were paged out. They stay where they are while the composition may yet be refused. */
    private final Map<Long, List<Long>> owedTickets = new HashMap<>();

    private final Schema schema;
    private final Map<Long, RollbackPlan> plans = new HashMap<>();

    public Recovery(
            Graph graph,
            Clocks clocks,
            Schema schema,
            Origins origins,
            Scheduler scheduler,
            Composites composites,
            CompositeRows compositeRows,
            StalledSteps stalls,
            Router router,
            Observer observer,
            Timers timers,
            CompositeStarter starter,
            Gatherer gatherer,
            KeptFailures failures,
            StepControl control,
            RollbackCoordinator rollbacks,
            Cascades cascades,
            Dispatcher dispatcher,
            EngineSettings settings,
            PagedComposites paged,
            PagedTickets tickets,
            Pager pager) {
        this.paged = paged;
        this.tickets = tickets;
        this.pager = pager;
        mostRecalled = (int) Math.min(Integer.MAX_VALUE - 1, settings.heapBudget / RECALLED_BYTES);
        this.graph = graph;
        this.clocks = clocks;
        this.origins = origins;
        this.scheduler = scheduler;
        this.composites = composites;
        this.compositeRows = compositeRows;
        this.stalls = stalls;
        this.router = router;
        this.observer = observer;
        this.timers = timers;
        this.starter = starter;
        this.gatherer = gatherer;
        this.failures = failures;
        this.control = control;
        this.rollbacks = rollbacks;
        this.cascades = cascades;
        this.dispatcher = dispatcher;

        this.schema = schema;
    }

    /** Brings the stored work back and checks it. It changes nothing but rows, and nothing moves before {@link #resume}. */
    public void restore() {
        for (long id : compositeRows.ids()) {
            fit(id, () -> {
                CompositeRows.Loaded loaded = compositeRows.load(id);
                Composite composite = restore(id, loaded.stored(), UnaryOperator.identity());
                composite.storedRows = loaded.rows();
                restored.add(composite);
            });
        }
        paged.samples().forEach(this::checkForm);
        if (Stream.of(Codebook.Kind.PROGRAM, Codebook.Kind.SIGNAL, Codebook.Kind.MEMO)
                .anyMatch(schema::hasNewer)) {
            paged.forEach((id, contents) -> fit(id, () -> checkValues(id, contents)));
        }
        for (int i = 0; i < restored.size(); i++) {
            paged.inLaneOf(restored.get(i)).forEach(this::recall);
        }
        restored.sort(Comparator.comparingLong(composite -> composite.id));
        restored.forEach(starter::enter);
        fit(0, "A pending timer", FINISH_OR_DROP, timers::recover);
        fit(0, "A kept failure", FINISH_OR_DROP, failures::recover);
        fit(0, "A batch that is being gathered", FINISH, gatherer::recover);
    }

    /** Brings back one of a form, and all of it if this composition has them keep an order that they did not. */
    private void checkForm(long form, long id) {
        PagedComposites.Paged row = recall(id);
        Composite sample = restored.get(restored.size() - 1);
        if (!pager.holdsOthersBack(sample) && (row.lane() != null || !sample.keepsKeyOrder(scheduler))) {
            return;
        }
        List<Long> rest = paged.oldestOfForm(form, mostRecalled + 1);
        if (rest.size() + owedTickets.size() > mostRecalled) {
            throw new StoredWorkMismatch(
                    id,
                    "Composite " + id + " and over " + rest.size()
                            + " like it wait on disk, and would not fit the heap now"
                            + " that a later unit keeps an order or feeds a window. " + FINISH,
                    null);
        }
        rest.forEach(this::recall);
    }

    /** What a newer version wrote may fit in one value and not in the next, so here no sample will do. */
    private void checkValues(long id, PagedComposites.Contents contents) {
        StoredComposite whole = contents.stored();
        StoredComposite.Progress progress = whole.progress();
        List<@Nullable EncodedValue> values = new ArrayList<>();
        values.add(whole.head().input());
        values.add(progress.family() == null ? null : progress.family().next());
        Stream.concat(progress.steps().stream().flatMap(step -> step.triggers().stream()), progress.unmet().stream())
                .map(contents::current)
                .forEach(trigger -> Collections.addAll(values, whole.inputOf(trigger), trigger.received()));
        values.stream().filter(Objects::nonNull).forEach(schema::checkShape);
        Commit.readAll(id, whole.commits()).forEach(commit -> commit.checkReadable(schema));
    }

    private PagedComposites.Paged recall(long id) {
        PagedComposites.Contents contents = paged.remove(id);
        fit(id, () -> restored.add(restore(id, contents)));
        owedTickets.put(id, contents.row().tickets());
        return contents.row();
    }

    /** Brings a composite that was paged out back to a running core. */
    public void pageIn(long id) {
        PagedComposites.Contents contents = paged.remove(id);
        fit(id, () -> restore(id, contents));
        Composite composite = Objects.requireNonNull(composites.get(id));
        starter.enter(composite);
        tickets.giveBack(contents.row().tickets(), composite);
        composites.count(composite);
        composites.measure(composite);
    }

    private Composite restore(long id, PagedComposites.Contents contents) {
        Composite composite = restore(id, contents.stored(), contents::current);
        composites.touch(composite);
        return composite;
    }

    /** Only now that every member of every cascade is back may any of them move. */
    public void resume() {
        observer.adopted(graph);
        plans.clear();
        for (Composite composite : restored) {
            tickets.giveBack(owedTickets.getOrDefault(composite.id, List.of()), composite);
        }
        owedTickets.clear();
        Lists.drain(restored).forEach(this::resume);
    }

    private void fit(long composite, Runnable restore) {
        fit(composite, "Unfinished composite " + composite, FINISH, restore);
    }

    private void fit(long composite, String what, String remedy, Runnable restore) {
        try {
            restore.run();
        } catch (WeirException | IllegalArgumentException e) {
            throw new StoredWorkMismatch(
                    composite,
                    what + " does not fit this composition: " + e.getMessage() + ". "
                            + (schema.wentBack ? NEWER : remedy),
                    e);
        }
    }

    /** It is yet to be entered into the orders. */
    private Composite restore(long id, StoredComposite whole, UnaryOperator<StoredTrigger> current) {
        StoredComposite.Head head = whole.head();
        StoredComposite.Progress stored = whole.progress();
        BatchOptions terms = Objects.requireNonNullElse(head.terms(), BatchOptions.PLAIN);
        Object input = head.input() == null ? Trigger.NO_INPUT : schema.restoreWhole(head.input());
        Composite composite = new Composite(origins.find(head.kind(), head.origin()));
        composite.begin(
                id,
                new CheckedBatch(input, head.key(), head.eventTime(), terms, null),
                head.eventTime(),
                head.admitted(),
                terms.prefix(graph));
        Function<StoredTrigger, Trigger> triggers = trigger -> trigger(composite, current.apply(trigger), whole);
        composite.watermarks = head.batchWatermarks();
        composite.commits.append(whole.commits(), 0, whole.commits().length);
        composite.replies = stored.replies();
        composite.shed = stored.shed();
        composite.trouble = stored.trouble();
        composite.irreversible = stored.irreversible();
        composite.read = stored.read();
        composite.cascades = stored.cascades();
        composite.failedUnit = stored.failedUnit();
        composite.note = stored.note();
        composite.family = Objects.requireNonNullElse(stored.family(), Family.NONE);
        composite.family.units().forEach(code -> schema.unit(schema.name(code)));
        if (composite.family.next() != null) {
            schema.restoreWhole(composite.family.next());
        }
        composite.early = stored.early();
        stored.askers().forEach(address -> composite.follow(router.ticketFor(address)));
        for (StoredTrigger trigger : stored.unmet()) {
            composite.unmet = Lists.plus(composite.unmet, triggers.apply(trigger));
        }
        if (stored.rollback() != null) {
            composite.rollback = rollback(id, stored.rollback());
        }
        composites.addOld(composite);
        stored.steps()
                .forEach(step -> restore(
                        composite, step, step.triggers().stream().map(triggers).toList()));
        checkOrder(composite);
        composite.standing().forEach(commit -> commit.checkReadable(schema));
        return composite;
    }

    private RollbackIntent rollback(long id, StoredRollback stored) {
        RollbackIntent rollback =
                new RollbackIntent(stored.cause(), plans.computeIfAbsent(stored.plan(), RollbackPlan::new));
        rollback.plan.join(id);
        rollback.compensated.addAll(stored.compensated());
        rollback.begun = stored.begun();
        rollback.tracing = stored.tracing();
        return rollback;
    }

    private void restore(Composite composite, StoredStep stored, List<Trigger> triggers) {
        Step step = stored.stage() == Stage.COMPENSATION
                ? rollbacks.compensation(composite, stored.commit())
                : forward(composite, triggers);
        if (stored.stage() == Stage.CLEANUP) {
            step.cleanUp();
        }
        step.attempts = stored.attempts();
        step.failures = stored.failures();
        step.errors = stored.errors();
        step.failingMillis = stored.failingMillis();
        if (step.failures > 0 && !stored.parked()) {
            stalls.add(step, step.failingMillis);
        }
        if (stored.gaveUp()) {
            step.giveUp();
        }
        step.trouble = stored.trouble();
        if (stored.parked()) {
            scheduler.park(step);
        } else if (stored.backOffUntil() != 0) {
            // The wall clock may have jumped back meanwhile, so the wait is at most what it was at first.
            long latest = clocks.steady + RetryRules.longestWait(step);
            scheduler.backOff(step, Math.min(stored.backOffUntil(), latest));
        }
    }

    private Step forward(Composite composite, List<Trigger> triggers) {
        UnitNode unit = triggers.get(0).program.unit();
        if (composite.stepAt(unit) != null || triggers.stream().anyMatch(trigger -> trigger.program.unit() != unit)) {
            throw new WeirException("its pending programs are now grouped differently around unit \"" + unit + "\"");
        }
        triggers.forEach(trigger -> starter.schedule(composite, trigger));
        return Objects.requireNonNull(composite.stepAt(unit));
    }

    private Trigger trigger(Composite composite, StoredTrigger stored, StoredComposite whole) {
        ProgramNode program = schema.program(stored.program());
        ProgramNode source = stored.source() == null ? null : schema.program(stored.source());
        EncodedValue own = whole.inputOf(stored);
        boolean shares = own == null || (stored.sharesBytes() && composite.origin.hasInputFor(program));
        Trigger trigger = new Trigger(
                program, shares ? composite.input : schema.restoreWhole(Objects.requireNonNull(own)), source);
        StoredWait wait = stored.pending();
        trigger.wait =
                wait == null ? null : new Wait(wait.signal(), wait.key(), wait.deadline(), wait.number(), composite.id);
        trigger.received = stored.received();
        if (trigger.received != null) {
            schema.checkShape(trigger.received);
        }
        trigger.inDoubt = stored.inDoubt();
        trigger.children = stored.children();
        if (trigger.inDoubt && !trigger.program.spec().hasEffects()) {
            throw new WeirException("the call of \"" + trigger.program + "\" has started, and it no longer makes one");
        }
        return trigger;
    }

    /** A unit runs once, and after those that precede it. */
    private void checkOrder(Composite composite) {
        for (Commit commit : composite.allCommits()) {
            UnitNode done = commit.unit(schema);
            for (Step step : composite.steps()) {
                if (step.stage() == Stage.FORWARD && done.prefix().contains(step.unit())) {
                    throw new WeirException(
                            "unit \"" + done + "\" has committed, but \"" + step.unit() + "\" is still to run");
                }
            }
        }
    }

    private void resume(Composite composite) {
        for (Step step : composite.steps()) {
            if (step.stage() == Stage.FORWARD && composite.rollback != null) {
                // Its call was in flight when the rollback was decided.
                composites.touch(composite);
                control.abandon(step);
            } else if (step.state() != State.PARKED && step.obstacle(schema) != null) {
                composites.touch(composite);
                control.restart(step);
            }
        }
        if (composite.rollback != null && composite.rollback.tracing) {
            cascades.trace(composite, dispatcher::advance);
        }
        if (!composite.ended) {
            composites.count(composite);
            composites.measure(composite);
        }
        dispatcher.advance(composite);
    }
}
