package dev.weir.scripts.js;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Stops scripts that run too long. It counts the processor time of the script's thread, so a busy machine or a pause of
 * the collector fails no script, and a script has nothing to block on. Only the watchdog reads a clock: a run that ends
 * between two of its rounds is never timed.
 */
final class Watchdog {
    private static final long ROUND_MILLIS = 25;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Set<Watch> RUNNING = ConcurrentHashMap.newKeySet();
    private static final ScheduledExecutorService ROUNDS = Executors.newSingleThreadScheduledExecutor(Watchdog::daemon);

    static {
        Future<?> unused = ROUNDS.scheduleWithFixedDelay(
                () -> RUNNING.forEach(Watch::check), ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    private Watchdog() {}

    /** Watches the calling thread until {@link Watch#end}. */
    static Watch watch(Duration limit, Runnable stop) {
        Watch watch = new Watch(limit, stop);
        RUNNING.add(watch);
        return watch;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "weir-script-watchdog");
        thread.setDaemon(true);
        return thread;
    }

    /** One run. Whoever takes it out of the running set first, its thread or the watchdog, decides how it ended. */
    static final class Watch {
        private final long thread = Thread.currentThread().getId();
        private final Duration limit;
        private final Runnable stop;
        private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        private boolean isSeen;
        private long firstSeen;

        private Watch(Duration limit, Runnable stop) {
            this.limit = limit;
            this.stop = stop;
        }

        /** Says whether the run ended in time. */
        boolean end() {
            if (RUNNING.remove(this)) {
                return true;
            }
            stopped.join();
            // Stopping may interrupt the thread, which goes on to other work.
            Thread.interrupted();
            return false;
        }

        private void check() {
            long processor = THREADS.isThreadCpuTimeSupported() ? THREADS.getThreadCpuTime(thread) : -1;
            long now = processor < 0 ? System.nanoTime() : processor;
            if (!isSeen) {
                isSeen = true;
                firstSeen = now;
            } else if (now - firstSeen > limit.toNanos() && RUNNING.remove(this)) {
                // Stopping waits for the script, and the other scripts must be watched meanwhile.
                daemon(this::stopScript).start();
            }
        }

        private void stopScript() {
            try {
                stop.run();
            } finally {
                stopped.complete(true);
            }
        }
    }
}
