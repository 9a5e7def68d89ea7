package dev.weir.host;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/**
 * The threads on which users' futures complete. It is a fork-join pool because that adds a thread when a callback joins
 * another future, which would otherwise deadlock.
 */
final class Completions implements Executor {
    private static final int THREADS = 4;

    private final ForkJoinPool pool = new ForkJoinPool(THREADS, Completions::thread, null, true);

    private static ForkJoinWorkerThread thread(ForkJoinPool pool) {
        ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
        thread.setName("weir-futures-" + thread.getPoolIndex());
        return thread;
    }

    @Override
    public void execute(Runnable completion) {
        if (pool.isShutdown()) {
            completion.run();
        } else {
            pool.execute(completion);
        }
    }

    /** Gives the last futures a moment to complete. A callback that blocks, or is itself closing, is not waited for. */
    void close() {
        pool.shutdown();
        try {
            pool.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
