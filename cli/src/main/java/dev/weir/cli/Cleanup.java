package dev.weir.cli;

import dev.weir.WeirException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Closes what a command opened, last first, when it ends or is interrupted. An interrupt waits for whatever is being
 * opened at that moment, so nothing is left half made.
 */
final class Cleanup implements AutoCloseable {
    private static volatile boolean exiting;

    private final Deque<Runnable> steps = new ArrayDeque<>();

    Cleanup() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "weir-cleanup"));
    }

    static boolean isExiting() {
        return exiting;
    }

    synchronized <T> T open(Supplier<T> opener, Consumer<T> closer) {
        if (exiting) {
            throw new WeirException("The command was interrupted.");
        }
        T opened = opener.get();
        steps.push(() -> closer.accept(opened));
        return opened;
    }

    /** Takes every step, even if one fails. */
    @Override
    public synchronized void close() {
        Runnable step = steps.poll();
        if (step != null) {
            try (Cleanup rest = this) {
                step.run();
            }
        }
    }

    private static void markExiting() {
        exiting = true;
    }

    private void onExit() {
        markExiting();
        try {
            close();
        } catch (WeirException failure) {
            System.err.println("weir: " + failure.getMessage());
        }
    }
}
