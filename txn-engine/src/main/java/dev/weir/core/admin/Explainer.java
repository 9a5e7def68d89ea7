package dev.weir.core.admin;

import dev.weir.core.common.FailureReason;
import dev.weir.core.composite.Archive.Ended;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.PagedComposites;
import dev.weir.core.composite.Step;
import dev.weir.core.journal.Clocks;
import dev.weir.core.schema.Schema;
import dev.weir.engine.Explanation;
import dev.weir.engine.UnitProgress;
import dev.weir.engine.UnitProgress.State;
import dev.weir.graph.Graph;
import dev.weir.graph.UnitNode;
import dev.weir.scheduler.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where unfinished composites stand. It changes nothing, but brings those that it tells of back to the heap. */
public final class Explainer {
    private static final int MOST_CHILDREN = 1000;

    private final Graph graph;
    private final Clocks clocks;
    private final Families families;
    private final Schema schema;
    private final Scheduler scheduler;
    private final Composites composites;
    private final PagedComposites paged;

    public Explainer(
            Graph graph,
            Clocks clocks,
            Schema schema,
            Scheduler scheduler,
            Composites composites,
            PagedComposites paged,
            Families families) {
        this.paged = paged;
        this.families = families;
        this.graph = graph;
        this.clocks = clocks;
        this.schema = schema;
        this.scheduler = scheduler;
        this.composites = composites;
    }

    public List<Explanation> withId(long id) {
        return Stream.ofNullable(composites.get(id))
                .map(composite -> explain(composite, true))
                .toList();
    }

    /** The latest that have this key. */
    public List<Explanation> withKey(String key, int limit) {
        paged.latestWithKey(key, limit).forEach(composites::get);
        return first(
                composite -> key.equals(composite.key), Comparator.comparingLong(composite -> -composite.id), limit);
    }

    /** The oldest that have a unit in this state. */
    public List<Explanation> withUnit(State state, int limit) {
        boolean underWay = !List.of(State.COMMITTED, State.COMPENSATED, State.SHED, State.REACHABLE)
                .contains(state);
        Predicate<Composite> has = underWay
                ? composite -> composite.steps().stream().anyMatch(step -> state(step) == state)
                : composite -> units(composite).stream().anyMatch(unit -> unit.state() == state);
        if (!underWay || state == State.WAITING || state == State.BLOCKED) {
            // One whose signal has come already stands for others that still wait.
            recallOldest(has.or(sample -> state == State.WAITING && sample.firstStep() != null), limit);
        }
        return first(has, Comparator.comparingLong(composite -> composite.id), limit);
    }

    private void recallOldest(Predicate<Composite> wanted, int limit) {
        List<Long> ids = new ArrayList<>();
        paged.samples().forEach((form, sample) -> {
            if (wanted.test(Objects.requireNonNull(composites.get(sample)))) {
                ids.addAll(paged.oldestOfForm(form, limit));
            }
        });
        ids.stream().sorted().limit(limit).forEach(composites::get);
    }

    private List<Explanation> first(Predicate<Composite> wanted, Comparator<Composite> order, int limit) {
        return composites.all().stream()
                .filter(wanted)
                .sorted(order)
                .limit(limit)
                .map(this::explain)
                .toList();
    }

    private Explanation explain(Composite composite) {
        return explain(composite, false);
    }

    private Explanation explain(Composite composite, boolean tree) {
        return new CompositeExplanation(
                composite.id,
                composite.origin.name(),
                Optional.ofNullable(composite.key),
                Instant.ofEpochMilli(composite.eventTime),
                composite.terms.readOnlyHeaders(),
                Optional.empty(),
                composite.rollback != null,
                Optional.ofNullable(composite.trouble).map(FailureReason::reason),
                units(composite),
                input(composite),
                Optional.ofNullable(composite.note),
                composite.family,
                tree
                        ? families.running(composite, MOST_CHILDREN).stream()
                                .map(this::explain)
                                .toList()
                        : List.of());
    }

    private Optional<Object> input(Composite composite) {
        if (composite.input instanceof Ended rolledBackLate) {
            return ArchiveLookup.input(rolledBackLate, schema);
        }
        return composite.origin.programs().stream()
                .findFirst()
                .map(first -> schema.input(first).copy(composite.input));
    }

    private List<UnitProgress> units(Composite composite) {
        List<UnitProgress> units = new ArrayList<>();
        List<Step> steps = composite.steps();
        for (Commit commit : composite.allCommits()) {
            String unit = schema.name(commit.unitCode());
            boolean undone = composite.rollback != null && composite.rollback.compensated.contains(commit.seq());
            if (steps.stream().noneMatch(step -> step.unit().name().equals(unit))) {
                units.add(UnitExplanation.still(unit, undone ? State.COMPENSATED : State.COMMITTED));
            }
        }
        composite.shed.forEach(unit -> units.add(UnitExplanation.still(unit, State.SHED)));
        steps.forEach(step -> units.add(progress(step)));
        for (UnitNode unit : graph.units()) {
            if (composite.rollback == null && composite.stepAt(unit) == null && composite.reaches(unit.index())) {
                units.add(UnitExplanation.still(unit.name(), State.REACHABLE));
            }
        }
        return List.copyOf(units);
    }

    private UnitProgress progress(Step step) {
        State state = state(step);
        Composite ahead = state == State.BLOCKED && !step.composite.early && earlierUnit(step) == null
                ? (Composite) scheduler.aheadOf(step)
                : null;
        return new UnitExplanation(
                step.unit().name(),
                state,
                step.stage().shown(),
                Math.max(step.attempts, step.failures),
                Optional.ofNullable(step.trouble).map(FailureReason::reason),
                Optional.of(ahead == null ? waitsFor(step, state) : "composite " + ahead.id + ", which came earlier"),
                ahead == null ? OptionalLong.empty() : OptionalLong.of(ahead.id));
    }

    private static State state(Step step) {
        return switch (step.state()) {
            case BLOCKED, CLOSED -> step.isDormant() ? State.WAITING : State.BLOCKED;
            case QUEUED -> State.QUEUED;
            case TAKEN ->
                step.fetch != null
                        ? State.QUEUED
                        : step.hasCallOut() || step.prepared() != null ? State.CALLING : State.BLOCKED;
            case BACKING_OFF -> State.RETRYING;
            case PAUSED -> State.PAUSED;
            case PARKED -> State.PARKED;
        };
    }

    private String waitsFor(Step step, State state) {
        return switch (state) {
            case QUEUED ->
                step.needsCall()
                        ? "a worker of its unit, or its rate limit"
                        : step.fetch != null ? "a row from the disk" : "its turn on the core";
            case CALLING -> step.hasCallOut() ? "its call to return" : "its SQL to commit";
            case RETRYING -> "its next attempt, at " + Instant.ofEpochMilli(clocks.wall + step.until() - clocks.steady);
            case WAITING ->
                step.triggers.stream().anyMatch(trigger -> trigger.children != 0)
                        ? "its children"
                        : step.triggers.stream()
                                .map(trigger -> trigger.wait)
                                .filter(Objects::nonNull)
                                .map(wait -> "signal \"" + wait.signal() + "\" with key \"" + wait.key() + "\", until "
                                        + Instant.ofEpochMilli(wait.deadline()))
                                .collect(Collectors.joining(", and "));
            case PAUSED -> (scheduler.isPaused(step.unit()) ? "its unit" : "its stream") + " to be resumed";
            case PARKED -> "an operator";
            default -> obstacle(step);
        };
    }

    private String obstacle(Step step) {
        if (step.composite.early) {
            return "the engine's clock to reach " + Instant.ofEpochMilli(step.composite.eventTime);
        }
        if (step.stage() != Step.Stage.FORWARD) {
            return step.standsAside()
                    ? "a later reader in its cascade to be compensated"
                    : "a call that timed out to end";
        }
        return "unit \"" + earlierUnit(step) + "\"";
    }

    /** The open unit of the same composite that holds a step up by transaction order. */
    private static @Nullable UnitNode earlierUnit(Step step) {
        return step.composite.steps().stream()
                .filter(other -> other.reachesAny(step.unit().preceding()))
                .map(Step::unit)
                .findFirst()
                .orElse(null);
    }
}
