package dev.weir.host;

import dev.weir.core.Attempt;
import dev.weir.graph.UnitNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One unit's workers. The scheduler bounds how many of its attempts are out, so the crew simply grows to meet them, and
 * shrinks to its least when they stop.
 *
 * <p>Waking a thread costs more than a quick call. So only one is summoned at a time, and each summons the next if it
 * leaves attempts behind: slow calls soon have a thread each, and a burst of quick ones is done by the first few.
 */
final class Crew {
    private static final Duration IDLE = Duration.ofSeconds(5);

    private final Consumer<Attempt> work;
    private final ExecutorService threads;
    private final Queue<Attempt> waiting = new ArrayDeque<>();
    private boolean summoned;

    Crew(UnitNode unit, Consumer<Attempt> work) {
        this.work = work;
        threads = Threads.elastic("worker-" + unit.name(), unit.spec().leastWorkers, IDLE);
    }

    void add(Attempt attempt) {
        synchronized (this) {
            waiting.add(attempt);
        }
        summon();
    }

    private void summon() {
        synchronized (this) {
            if (summoned || waiting.isEmpty()) {
                return;
            }
            summoned = true;
        }
        threads.execute(this::serve);
    }

    private void serve() {
        for (Attempt attempt = take(true); attempt != null; attempt = take(false)) {
            summon();
            work.accept(attempt);
        }
    }

    private synchronized @Nullable Attempt take(boolean arriving) {
        summoned &= !arriving;
        return waiting.poll();
    }

    /** Takes on no more threads. Those that it has finish its attempts. */
    void disband() {
        threads.shutdown();
    }

    boolean isGone() {
        return threads.isTerminated();
    }

    /** Interrupts the calls that are running, and starts no other. */
    void close() {
        synchronized (this) {
            waiting.clear();
        }
        threads.shutdownNow();
    }
}
