package dev.weir.scripts.js;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that runs scripts for one caller: the core, or a worker. GraalJS cannot cut into its own built-in
 * operations, so a caller that ran a script itself might never come back. It waits instead, and meanwhile answers the
 * script's questions, since only it may read its transaction.
 */
final class ScriptThread {
    private static final long IDLE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long RECHECK_NANOS = Duration.ofMillis(100).toNanos();

    @SuppressWarnings("UnnecessaryLambda") // Only its identity counts.
    private static final Consumer<ScriptThread> RETIRED = nobody -> {};

    private static final ThreadLocal<ScriptThread> OWN = new ThreadLocal<>();

    private final Thread caller = Thread.currentThread();
    private final Thread thread = new Thread(this::takeWork, "weir-script");
    private final Waiter callerWaits = new Waiter();
    private final Waiter scriptWaits = new Waiter();
    private final AtomicReference<@Nullable Consumer<ScriptThread>> work = new AtomicReference<>();
    private final AtomicReference<@Nullable Runnable> question = new AtomicReference<>();
    private volatile boolean isDismissed;

    private ScriptThread() {}

    /** Hands work, which must not throw, to the caller's script thread. */
    static ScriptThread start(Consumer<ScriptThread> work) {
        ScriptThread own = OWN.get();
        if (own != null && !own.isDismissed && own.work.compareAndSet(null, work)) {
            LockSupport.unpark(own.thread);
            return own;
        }
        ScriptThread fresh = new ScriptThread();
        OWN.set(fresh);
        fresh.work.set(work);
        fresh.thread.setDaemon(true);
        fresh.thread.start();
        return fresh;
    }

    Thread thread() {
        return thread;
    }

    /** On the caller's thread: answers questions for so long, and says whether the work has ended. */
    boolean serve(long nanos) {
        long deadline = System.nanoTime() + nanos;
        while (callerWaits.await(() -> isDone() || question.get() != null, deadline)) {
            Runnable asked = question.getAndSet(null);
            if (asked == null) {
                return true;
            }
            asked.run();
            LockSupport.unpark(thread);
            if (System.nanoTime() - deadline > 0) {
                break;
            }
        }
        return false;
    }

    /** On the script's thread: has the caller compute something. */
    <T extends @Nullable Object> T ask(Supplier<T> query) {
        CompletableFuture<Supplier<T>> answer = new CompletableFuture<>();
        question.set(() -> answer.complete(outcomeOf(query)));
        LockSupport.unpark(caller);
        while (!scriptWaits.await(answer::isDone, System.nanoTime() + RECHECK_NANOS)) {
            if (isDismissed) {
                throw new CancellationException();
            }
        }
        return answer.join().get();
    }

    /** It is given no more work, and no more answers. */
    void dismiss() {
        isDismissed = true;
    }

    private static <T extends @Nullable Object> Supplier<T> outcomeOf(Supplier<T> query) {
        try {
            T value = query.get();
            return () -> value;
        } catch (RuntimeException failure) {
            return () -> {
                throw failure;
            };
        }
    }

    boolean isDone() {
        Consumer<ScriptThread> current = work.get();
        return current == null || current.equals(RETIRED);
    }

    private void takeWork() {
        while (scriptWaits.await(() -> work.get() != null, System.nanoTime() + IDLE_NANOS)
                || !work.compareAndSet(null, RETIRED)) {
            Consumer<ScriptThread> given = work.get();
            boolean returned = false;
            try {
                if (given != null) {
                    given.accept(this);
                }
                returned = true;
            } finally {
                work.set(returned ? null : RETIRED);
                LockSupport.unpark(caller);
            }
        }
    }
}
