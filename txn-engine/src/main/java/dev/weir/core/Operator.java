package dev.weir.core;

import dev.weir.WeirException;
import dev.weir.engine.Failure;
import dev.weir.engine.Parked;
import dev.weir.engine.Stats;
import dev.weir.graph.UnitNode;
import dev.weir.scheduler.Task.State;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** What an operator sees of the core, and does to it. A request that does not apply throws and changes nothing. */
public final class Operator {
    private final Parts parts;

    Operator(Parts parts) {
        this.parts = parts;
    }

    public List<Parked> parked() {
        return parts.composites.all().stream()
                .flatMap(composite -> composite.steps().stream())
                .filter(step -> step.state() == State.PARKED)
                .map(Operator::describe)
                .sorted(Comparator.comparingLong(Parked::id))
                .toList();
    }

    private static Parked describe(Step step) {
        Parked.Stage stage = switch (step.stage) {
            case FORWARD, FINISHING -> Parked.Stage.FORWARD;
            case CLEANUP -> Parked.Stage.CLEANUP;
            case COMPENSATION -> Parked.Stage.COMPENSATION;
        };
        return new Parked(
                step.composite.id,
                step.unit().name(),
                stage,
                Objects.requireNonNull(step.trouble).reason());
    }

    public void retry(long id) {
        for (Step step : parkedSteps(id)) {
            step.failures = 0;
            parts.flow.restart(step);
        }
    }

    public void resolve(long id, String note) {
        List<Step> steps = parkedSteps(id).stream().filter(this::isInTurn).toList();
        if (steps.isEmpty()) {
            throw new WeirException("Composite " + id
                    + " cannot be resolved yet: earlier batches, or others in its cascade, must go first.");
        }
        for (Step step : steps) {
            if (parts.recorder != null) {
                parts.recorder.note("resolve", step, note);
            }
            parts.flow.resolve(step);
        }
    }

    /** A step can be parked ahead of its turn: a pure call that ran ahead, or a compensation that readers overtook. */
    private boolean isInTurn(Step step) {
        return step.stage == Step.Stage.COMPENSATION ? parts.rollbacks.isNext(step) : parts.scheduler.isInTurn(step);
    }

    private List<Step> parkedSteps(long id) {
        Composite composite = parts.composites.get(id);
        List<Step> steps = composite == null
                ? List.of()
                : composite.steps().stream()
                        .filter(step -> step.state() == State.PARKED)
                        .toList();
        if (composite == null || steps.isEmpty()) {
            throw new WeirException("Composite " + id + " is not parked.");
        }
        parts.composites.touch(composite);
        return steps;
    }

    public List<Failure> failures() {
        return parts.failures.list();
    }

    /** Throws unless the composite can be resubmitted. */
    public void checkFailed(long id) {
        parts.failures.input(id);
    }

    public void resubmit(long id, Ticket ticket) {
        parts.failures.resubmit(id, ticket);
    }

    public void discard(long id) {
        parts.failures.discard(id);
    }

    /** The ticket is told once it has rolled back. */
    public void rollback(long id, Ticket ticket, Consumer<WeirException> refused) {
        parts.cascades.request(id, ticket, refused);
    }

    public void rollbackDryRun(long id, Consumer<List<Long>> answer, Consumer<WeirException> refused) {
        parts.cascades.dryRun(id, answer, refused);
    }

    public void pause(String unit) {
        parts.scheduler.pause(parts.graph.unit(unit));
    }

    public void resume(String unit) {
        parts.scheduler.unpause(parts.graph.unit(unit));
    }

    public Stats stats() {
        parts.composites.recount();
        return new Stats(
                parts.counts.ended(),
                shed(),
                parts.composites.size(),
                parts.composites.dormant(),
                parts.timers.size(),
                Duration.ofMillis(parts.scheduler.queueDelay()));
    }

    private Map<String, Long> shed() {
        Map<String, Long> shed = new HashMap<>();
        for (UnitNode unit : parts.graph.units()) {
            long count = parts.unitCounts.get(unit.index()).shed;
            if (count > 0) {
                shed.put(unit.name(), count);
            }
        }
        return Map.copyOf(shed);
    }
}
