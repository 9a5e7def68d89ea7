package dev.weir.cli;

import dev.weir.WeirException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Closes what a command opened, last first, when it ends or is interrupted. An interrupt waits for whatever is being
 * opened at that moment, so nothing is left half made.
 */
final class Cleanup implements AutoCloseable {
    private static volatile boolean exiting;

    private final Deque<Runnable> steps = new ArrayDeque<>();
    private volatile boolean interruptsOpening;
    private volatile @Nullable Thread opening;

    Cleanup() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "weir-cleanup"));
    }

    static boolean isExiting() {
        return exiting;
    }

    /** For a standby, which might otherwise keep the process from ever ending. */
    void interruptOpeningAtExit() {
        interruptsOpening = true;
    }

    synchronized <T> T open(Supplier<T> opener, Consumer<T> closer) {
        opening = Thread.currentThread();
        try {
            if (exiting) {
                throw new WeirException("The command was interrupted.");
            }
            T opened = opener.get();
            steps.push(() -> closer.accept(opened));
            return opened;
        } finally {
            opening = null;
        }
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
        Thread opener = opening;
        if (interruptsOpening && opener != null) {
            opener.interrupt();
        }
        try {
            close();
        } catch (WeirException failure) {
            System.err.println("weir: " + failure.getMessage());
        }
    }
}
