package dev.weir.gateway;

import dev.weir.WeirException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.net.BindException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The one thread that owns a server's connections, as other threads use it. */
record EventLoop(Context context) {
    static EventLoop start(Closers closers) {
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setBlockedThreadCheckIntervalUnit(TimeUnit.DAYS)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        closers.add(() -> vertx.close().await());
        return new EventLoop(vertx.getOrCreateContext());
    }

    /** Does something on the loop, and waits for it. */
    <T> T await(Supplier<Future<T>> action) {
        Promise<Void> turn = Promise.promise();
        Future<T> result = turn.future().compose(started -> action.get());
        context.runOnContext(turn::complete);
        return result.toCompletionStage().toCompletableFuture().join();
    }

    <T> T listen(int port, IntFunction<Future<T>> server) {
        try {
            return await(() -> server.apply(port));
        } catch (CompletionException failure) {
            throw unavailable(port, Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    static WeirException unavailable(int port, Throwable cause) {
        String why = cause instanceof BindException ? cause.getMessage() : String.valueOf(cause);
        return new WeirException(
                "Port " + port + " cannot be had (" + why + "); stop what uses it, or choose another.", cause);
    }
}
