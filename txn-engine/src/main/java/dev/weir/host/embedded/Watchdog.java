package dev.weir.host.embedded;

import dev.weir.WeirException;
import dev.weir.core.Command;
import dev.weir.core.common.RunningCode;
import dev.weir.core.common.StoreSize;
import dev.weir.host.HealthMonitor.Problem;
import dev.weir.host.Host;
import dev.weir.host.OpenCore;
import dev.weir.host.threads.Threads;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the core, the committer and the disk several times a second. It counts its own looks rather than time, so a
 * pause of the whole JVM accuses nobody.
 */
final class Watchdog {
    private static final long LONGEST_PERIOD_MILLIS = 250;
    private static final int LEAST_LOOKS = 4;
    private static final long SLOW_COMMIT_MILLIS = 10_000;

    /** Counts how many looks in a row have found the same thing going on. */
    private static final class Stall {
        private @Nullable Object seen;
        private long looks;

        private long seenUse;

        @SuppressWarnings("ReferenceEquality") // Two runs or segments may be equal.
        long look(@Nullable Object now, long use) {
            looks = now != null && now == seen && use == seenUse ? looks + 1 : 0;
            seen = now;
            seenUse = use;
            return looks;
        }
    }

    private final OpenCore openCore;
    private final Host host;
    private final Committer committer;

    /** Gives the thread that has the core. */
    private final Supplier<Thread> coreThread;

    private final long period;
    private final Stall program = new Stall();
    private final Stall commit = new Stall();
    private final AtomicBoolean measuring = new AtomicBoolean();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.numbered("watchdog"));

    Watchdog(OpenCore openCore, Host host, Committer committer, Supplier<Thread> coreThread) {
        this.host = host;
        this.openCore = openCore;
        this.committer = committer;
        this.coreThread = coreThread;
        period = Math.max(1, Math.min(LONGEST_PERIOD_MILLIS, openCore.settings.watchdogMillis / LEAST_LOOKS));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A look catches its own failure.
    void start() {
        thread.scheduleWithFixedDelay(this::look, period, period, TimeUnit.MILLISECONDS);
    }

    private void look() {
        try {
            lookAtCore();
            boolean slow = commit.look(committer.inHand(), 0) * period >= SLOW_COMMIT_MILLIS;
            openCore.healthMonitor.set(
                    Problem.STORE_SLOW, slow ? "The store has taken over 10 seconds for one commit." : null);
            lookAtDisk();
        } catch (WeirException | OutOfMemoryError e) {
            // Whatever is wrong with the store or the heap is for the next commit to meet and report.
        }
    }

    private void lookAtDisk() {
        StoreSize size = openCore.measure();
        // Commands would pile up for a core that is held, or waits for the store.
        if (!measuring.getAndSet(true)) {
            host.send(new Command.Measured(size), taken -> measuring.set(false));
        }
    }

    private void lookAtCore() {
        RunningCode activity = openCore.core.activity();
        long held = program.look(activity, activity == null ? 0 : activity.uses()) * period;
        long limit = openCore.settings.watchdogMillis;
        if (activity == null || held < limit) {
            openCore.healthMonitor.set(Problem.CORE_HELD, null);
        } else if (held - period < limit) {
            openCore.healthMonitor.set(
                    Problem.CORE_HELD,
                    activity.describe() + " has held the core for over " + limit + " ms" + place()
                            + ". Nothing else runs meanwhile: move what blocks to a call, and what is heavy to computes(...).");
        }
    }

    /** The innermost line that is not the JDK's. */
    private String place() {
        return Stream.of(coreThread.get().getStackTrace())
                .filter(frame ->
                        frame.getModuleName() == null || !frame.getModuleName().matches("(java|jdk)\\..*"))
                .findFirst()
                .map(frame -> ", at " + frame)
                .orElse("");
    }

    void close() {
        thread.shutdown();
    }
}
