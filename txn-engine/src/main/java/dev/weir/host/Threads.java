package dev.weir.host;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** The embedded host's threads, all named {@code weir-...}. */
final class Threads {
    private Threads() {}

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, "weir-" + name);
        thread.setDaemon(true);
        return thread;
    }

    static ThreadFactory numbered(String name) {
        AtomicInteger count = new AtomicInteger();
        return body -> daemon(name + "-" + count.incrementAndGet(), body);
    }

    /** Waits for another thread to end, up to a limit. An interrupt does not cut that short, and is kept. */
    static void join(Thread thread, Duration limit) {
        boolean interrupted = false;
        long until = System.nanoTime() + limit.toNanos();
        while (!thread.equals(Thread.currentThread()) && thread.isAlive() && until - System.nanoTime() > 0) {
            try {
                thread.join(
                        Math.max(1, Duration.ofNanos(until - System.nanoTime()).toMillis()));
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
