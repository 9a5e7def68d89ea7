package dev.weir.host;

import dev.weir.WeirException;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Every future that the engine still owes, so that none hangs when it stops. Any thread may use it. */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are meant to be told apart by identity.
public final class Promises {
    private final Set<CompletableFuture<?>> owed = ConcurrentHashMap.newKeySet();
    private final Executor completions;
    private volatile @Nullable WeirException stopped;

    Promises(Executor completions) {
        this.completions = completions;
    }

    /** A future that fails if the engine stops first. */
    <T> CompletableFuture<T> make() {
        CompletableFuture<T> future = new CompletableFuture<>();
        owed.add(future);
        WeirException why = stopped;
        if (why != null) {
            owed.remove(future);
            throw new WeirException(String.valueOf(why.getMessage()), why);
        }
        return future;
    }

    /** Completes a user's future, away from the engine's threads, since whatever they chained to it runs there. */
    void keep(CompletableFuture<?> future, Runnable completion) {
        if (owed.remove(future)) {
            completions.execute(completion);
        }
    }

    /** Lets go of a future that another's completion will complete. */
    void forget(CompletableFuture<?> future) {
        owed.remove(future);
    }

    /** Completes, at once, a future that only a blocked caller is waiting for. */
    void keepNow(CompletableFuture<?> future, Runnable completion) {
        owed.remove(future);
        completion.run();
    }

    void failAll(WeirException why) {
        stopped = why;
        for (Iterator<CompletableFuture<?>> futures = owed.iterator(); futures.hasNext(); ) {
            CompletableFuture<?> future = futures.next();
            // In this order it is still owed if there is no memory to hand it over.
            completions.execute(() -> future.completeExceptionally(why));
            futures.remove();
        }
    }
}
