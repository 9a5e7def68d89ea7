package dev.weir.core;

import dev.weir.WeirException;
import dev.weir.engine.Failure;
import dev.weir.engine.Parked;
import dev.weir.engine.Stats;
import dev.weir.scheduler.Task.State;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
                .map(Step::asParked)
                .sorted(Comparator.comparingLong(Parked::id))
                .toList();
    }

    public void retry(long id) {
        for (Step step :
                steps(id, EnumSet.of(State.PARKED, State.BACKING_OFF), "is not parked, and waits for no retry")) {
            if (step.state() == State.PARKED) {
                step.failures = 0;
            }
            parts.flow.restart(step);
        }
    }

    public void resolve(long id, String note) {
        List<Step> steps = steps(id, EnumSet.of(State.PARKED), "is not parked").stream()
                .filter(this::isInTurn)
                .toList();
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

    private List<Step> steps(long id, Set<State> states, String otherwise) {
        Composite composite = parts.composites.get(id);
        List<Step> steps = composite == null
                ? List.of()
                : composite.steps().stream()
                        .filter(step -> states.contains(step.state()))
                        .toList();
        if (composite == null || steps.isEmpty()) {
            throw new WeirException("Composite " + id + " " + otherwise + ".");
        }
        parts.composites.touch(composite);
        return steps;
    }

    public List<Failure> failures() {
        return parts.failures.list();
    }

    public List<Failure> failures(int limit) {
        return parts.failures.list(limit);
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

    public void pauseUnit(String unit, boolean on) {
        parts.pauses.unit(unit, on);
    }

    public void pauseStream(String stream, boolean on) {
        parts.pauses.stream(stream, on);
    }

    public Stats stats(long storeBytes) {
        return Census.of(parts, storeBytes);
    }
}
