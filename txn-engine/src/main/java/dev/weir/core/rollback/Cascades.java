package dev.weir.core.rollback;

import dev.weir.Status;
import dev.weir.WeirException;
import dev.weir.compensation.Lineage;
import dev.weir.compensation.RollbackIntent.Cause;
import dev.weir.compensation.RollbackPlan;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.CheckedBatch;
import dev.weir.core.common.FailureReason;
import dev.weir.core.common.Sizes;
import dev.weir.core.composite.Archive.Ended;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.Family;
import dev.weir.core.composite.Step;
import dev.weir.core.composite.Ticket;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Horizon;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.CompositeOutcome.Result;
import dev.weir.core.schema.Origin;
import dev.weir.core.schema.Origins;
import dev.weir.core.schema.Schema;
import dev.weir.graph.Graph;
import dev.weir.store.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Works out what a rollback takes in, among live and ended composites, and sets it going if all of it can be undone. */
public final class Cascades {
    private static final FailureReason REQUESTED = FailureReason.saying("It was rolled back on request.");

    private final Graph graph;
    private final Clocks clocks;
    private final Horizon horizon;
    private final Schema schema;
    private final Families families;
    private final Origins origins;
    private final Composites composites;
    private final PendingSearches searches;
    private final RollbackCoordinator rollbacks;

    public Cascades(
            Graph graph,
            Clocks clocks,
            Horizon horizon,
            Schema schema,
            Origins origins,
            Composites composites,
            PendingSearches searches,
            RollbackCoordinator rollbacks,
            Families families) {
        this.families = families;
        this.graph = graph;
        this.clocks = clocks;
        this.horizon = horizon;
        this.schema = schema;
        this.origins = origins;
        this.composites = composites;
        this.searches = searches;
        this.rollbacks = rollbacks;
    }

    /**
     * Rolls a composite back, once a search has found its cascade. The ticket is told when that is done.
     *
     * @param allowed whether the cascade may take in a composite
     * @param advance takes each member's rollback further
     */
    public void request(long id, LongPredicate allowed, Ticket ticket, Consumer<Composite> advance) {
        lookUp(id, archived -> {
            Composite live = composites.get(id);
            Ended ended = archived.get(id);
            if (live != null && live.rollback != null) {
                composites.follow(live, ticket);
            } else if (live == null && isRolledBack(ended)) {
                ticket.ended(new CompositeOutcome(
                        Result.bare(id, Status.ROLLED_BACK, ended == null ? null : ended.trouble()), schema));
            } else {
                SortedSet<Long> members = members(id, archived);
                WeirException refusal = refusal(id, members, archived);
                long others = members.stream()
                        .filter(member -> member != id && !allowed.test(member))
                        .count();
                if (refusal == null && others > 0) {
                    refusal = refusal(
                            id,
                            "its cascade has grown by " + Sizes.count(others, "composite", "composites")
                                    + " since it was listed");
                }
                if (refusal == null) {
                    Composite victim = revive(id, archived);
                    composites.follow(victim, ticket);
                    rollbacks.enlist(victim, new RollbackPlan(id), Cause.REQUEST, REQUESTED, true);
                    takeIn(victim, members, archived).forEach(advance);
                } else {
                    ticket.refused(refusal);
                }
            }
        });
    }

    public void dryRun(long id, Consumer<List<Long>> answer, Consumer<WeirException> refused) {
        lookUp(id, archived -> {
            Composite live = composites.get(id);
            if (live == null ? isRolledBack(archived.get(id)) : live.rollback != null) {
                answer.accept(List.of());
                return;
            }
            SortedSet<Long> members = members(id, archived);
            WeirException refusal = refusal(id, members, archived);
            if (refusal == null) {
                answer.accept(List.copyOf(members));
            } else {
                refused.accept(refusal);
            }
        });
    }

    /** Finds the readers of a composite that is rolling back whatever they are. One that cannot be undone will park. */
    public void trace(Composite composite, Consumer<Composite> advance) {
        searches.find(composite.id, archived -> {
            RollbackCoordinator.rollback(composite).tracing = false;
            composites.touch(composite);
            SortedSet<Long> members = members(composite.id, archived);
            members.removeIf(
                    id -> commits(id, archived).stream().anyMatch(commit -> !schema.hasUnit(commit.unitCode())));

            takeIn(composite, members, archived).forEach(advance);
        });
    }

    private void lookUp(long id, Consumer<Map<Long, Ended>> then) {
        Composite live = composites.get(id);
        if (live != null && (!live.read || live.rollback != null)) {
            then.accept(Map.of());
        } else {
            searches.find(id, then);
        }
    }

    private static boolean isRolledBack(@Nullable Ended ended) {
        return ended != null && ended.status() == Status.ROLLED_BACK;
    }

    private SortedSet<Long> members(long victim, Map<Long, Ended> archived) {
        Lineage lineage = new Lineage();
        Composite live = composites.get(victim);
        if (graph.cascades() && (live == null || live.read)) {
            List<Long> candidates = new ArrayList<>(archived.keySet());
            composites.all().stream()
                    .map(other -> other.id)
                    .filter(id -> !archived.containsKey(id))
                    .forEach(candidates::add);
            for (long id : candidates) {
                commits(id, archived).forEach(commit -> lineage.add(id, commit.seq(), commit.readFrom()));
            }
        }
        return lineage.cascade(victim);
    }

    private List<Commit> commits(long id, Map<Long, Ended> archived) {
        Composite live = composites.get(id);
        return live != null
                ? live.standing()
                : Commit.readAll(id, Objects.requireNonNull(archived.get(id)).commits());
    }

    private @Nullable WeirException refusal(long victim, SortedSet<Long> members, Map<Long, Ended> archived) {
        boolean known = composites.get(victim) != null || archived.containsKey(victim);
        if (victim > 0 && victim <= horizon.position(Log.ARCHIVE) && !known) {
            return refusal(victim, "it lies beyond the horizon");
        }
        if (!known) {
            return refusal(victim, "there is no such composite");
        }
        for (long id : members) {
            String obstacle = mayHaveLostReaders(victim, id) ? "it lies beyond the horizon" : obstacle(id, archived);
            if (obstacle != null) {
                return refusal(
                        victim, id == victim ? obstacle : "composite " + id + " is in its cascade, and " + obstacle);
            }
        }
        return null;
    }

    private static WeirException refusal(long id, String clause) {
        return new WeirException("Composite " + id + " cannot be rolled back: " + clause + ".");
    }

    /**
     * Whether readers of what a member of a cascade wrote may have ended beyond the horizon, where no search finds them.
     * The {@link CascadeHold} keeps all that an unfinished composite may take in.
     */
    private boolean mayHaveLostReaders(long victim, long member) {
        return graph.cascades()
                && member <= horizon.position(Log.ARCHIVE)
                && composites.get(victim) == null
                && composites.get(member) == null;
    }

    private @Nullable String obstacle(long id, Map<Long, Ended> archived) {

        Composite live = composites.get(id);
        if (live != null) {
            for (Step step : live.steps()) {
                if (step.hasStartedIrreversible()) {
                    return "its irreversible program \"" + step.unit().caller() + "\" has started";
                }
            }
        }
        Family family = live != null
                ? live.family
                : Objects.requireNonNull(archived.get(id)).family();
        if (family.irreversible()
                || (live != null && families.running(live).stream().anyMatch(families::hasStartedIrreversible))) {
            return "one of its children is irreversible";
        }
        if (!family.units().stream().allMatch(schema::hasUnit)) {
            return "one of its children needs a unit which the composition no longer has";
        }
        if (live == null && family.groups().stream().anyMatch(group -> group.seq() <= horizon.position(Log.ARCHIVE))) {
            return "its children lie beyond the horizon";
        }
        return commits(id, archived).stream()
                .map(commit -> commit.obstacle(schema))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private List<Composite> takeIn(Composite victim, SortedSet<Long> members, Map<Long, Ended> archived) {
        List<Composite> all = new ArrayList<>(List.of(victim));
        for (long id : members) {
            if (id != victim.id) {
                Composite reader = revive(id, archived);
                rollbacks.enlist(
                        reader,
                        RollbackCoordinator.rollback(victim).plan,
                        Cause.CASCADE,
                        RollbackCoordinator.cascadeOf(victim.id),
                        true);
                all.add(reader);
            }
        }
        return all;
    }

    /** The live composite, brought back from the archive if it had ended. */
    Composite revive(long id, Map<Long, Ended> archived) {
        Composite live = composites.get(id);
        if (live != null) {
            return live;
        }
        Ended ended = Objects.requireNonNull(archived.get(id));
        CheckedBatch arrival =
                new CheckedBatch(ended, ended.key(), ended.eventTime(), BatchOptions.carrying(ended.headers()), null);
        Composite composite = new Composite(origins.find(Origin.Kind.ARCHIVE, schema.name(ended.origin())));
        composite.begin(id, arrival, ended.eventTime(), clocks.age(), null);
        composite.cascades = true;
        composite.note = ended.note();
        composite.commits.append(ended.commits(), 0, ended.commits().length);
        composite.family = ended.family();
        families.enter(composite);
        composites.addOld(composite);
        composites.touch(composite);
        return composite;
    }
}
