package dev.weir.host;

import dev.weir.core.Load;
import dev.weir.core.Logs;
import dev.weir.core.Settings;
import dev.weir.engine.Health;
import dev.weir.engine.OverBudgetException;
import dev.weir.store.Store;
import java.lang.System.Logger.Level;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine's health, put together from what several threads have seen. Asking never waits for the core. */
final class Vitals {
    /** What can be wrong. Each has one sentence at most. */
    enum Problem {
        STOPPED,
        CORE_HELD,
        STORE_SLOW,
        DISK,
        HEAP,
        SQL_CONTRARY,
        PARKED,
        PAUSED
    }

    private static final Set<Problem> LOGGED =
            EnumSet.of(Problem.CORE_HELD, Problem.STORE_SLOW, Problem.DISK, Problem.HEAP);

    private final Settings settings;
    private final Broadcast broadcast;
    private final Map<Problem, String> problems = new EnumMap<>(Problem.class);
    private volatile Health health = new Health(Health.State.UP, List.of());
    private volatile @Nullable String refusal;

    Vitals(Settings settings, Broadcast broadcast) {
        this.settings = settings;
        this.broadcast = broadcast;
    }

    Health health() {
        return health;
    }

    /** Throws if no new input may come in. */
    void requireWithinBudgets() {
        String why = refusal;
        if (why != null) {
            throw new OverBudgetException(why);
        }
    }

    boolean isWithinHeapBudget(Load load) {
        return load.heapBytes() < settings.heapBudget;
    }

    void update(Load load) {
        set(
                Problem.HEAP,
                isWithinHeapBudget(load)
                        ? null
                        : "New input is refused: rows and unfinished work have reached the heap budget of "
                                + size(settings.heapBudget)
                                + ". Let rows expire, or raise -Xmx or Options.heapBudget.");
        set(Problem.PARKED, load.parked() == 0 ? null : "Work is parked, and waits for an operator.");
        set(Problem.PAUSED, load.paused().isEmpty() ? null : "Paused: " + String.join(", ", load.paused()) + ".");
    }

    void measure(Store store) {
        String problem = null;
        if (store.bytes() >= settings.diskBudget) {
            problem = "New input is refused: the store has reached its disk budget of " + size(settings.diskBudget)
                    + ". Let rows expire, or raise Options.diskBudget.";
        } else if (store.freeBytes() < settings.keepFree) {
            problem = "New input is refused: less than " + size(settings.keepFree)
                    + " is free on the store's disk, which is kept for the work under way. Make room there.";
        }
        set(Problem.DISK, problem);
    }

    /** Notes a problem, or with null that it is over. */
    synchronized void set(Problem problem, @Nullable String sentence) {
        if (Objects.equals(sentence, problems.get(problem)) || problems.containsKey(Problem.STOPPED)) {
            return;
        }
        if (problem == Problem.STOPPED) {
            problems.clear();
        }
        problems.compute(problem, (kind, old) -> sentence);
        refusal = problems.getOrDefault(Problem.DISK, problems.get(Problem.HEAP));
        Health.State state = problem == Problem.STOPPED
                ? Health.State.DOWN
                : problems.isEmpty() ? Health.State.UP : Health.State.DEGRADED;
        Health now = new Health(state, List.copyOf(problems.values()));
        health = now;
        if (sentence != null && LOGGED.contains(problem)) {
            Logs.ENGINE.log(Level.WARNING, sentence);
        }
        broadcast.publish(List.of((listener, at) -> listener.healthChanged(now)), 0);
    }

    private static String size(long bytes) {
        return bytes < 1 << 20 ? bytes + " bytes" : (bytes >> 20) + " MiB";
    }
}
