package dev.weir.gateway;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** What has been opened, to be closed in the opposite order. */
final class Closers {
    private final Deque<Runnable> steps = new ArrayDeque<>();

    /** Opens something in several steps. If one fails, those before it are closed. */
    static <T> T opening(Function<Closers, T> opener) {
        Closers closers = new Closers();
        try {
            return opener.apply(closers);
        } catch (RuntimeException failure) {
            closers.close();
            throw failure;
        }
    }

    synchronized void add(Runnable step) {
        steps.push(step);
    }

    synchronized boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Takes every step, even if one fails. */
    synchronized void close() {
        Runnable step = steps.poll();
        if (step != null) {
            try {
                step.run();
            } finally {
                close();
            }
        }
    }
}
