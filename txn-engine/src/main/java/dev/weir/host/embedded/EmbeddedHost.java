package dev.weir.host.embedded;

import dev.weir.Composition;
import dev.weir.WeirException;
import dev.weir.core.Answer;
import dev.weir.core.Command;
import dev.weir.core.Core;
import dev.weir.core.Segment;
import dev.weir.core.admission.CheckedInput;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.rollback.ArchiveReader;
import dev.weir.core.routing.Router;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.Fetch;
import dev.weir.disk.SortedFile;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.graph.Graph;
import dev.weir.host.Delivery;
import dev.weir.host.Host;
import dev.weir.host.HostedEngine;
import dev.weir.host.OpenCore;
import dev.weir.host.SentCommand;
import dev.weir.host.calls.Coordinator;
import dev.weir.host.calls.Workers;
import dev.weir.host.store.StoreOpener;
import dev.weir.host.threads.CallbackExecutor;
import dev.weir.host.threads.ElasticPool;
import dev.weir.host.threads.Threads;
import dev.weir.store.Log;
import dev.weir.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a core threads, the real clock and a store, inside the user's process. */
public final class EmbeddedHost implements Host {
    /** How long closing waits for the work under way. */
    static final Duration GRACE = Duration.ofSeconds(10);

    private static final long MEASURE_EVERY_BYTES = 256 << 10;

    private static final Duration UNBOUNDED = Duration.ofDays(365);

    /** While the heap is full any allocation may fail, and whoever is not told of the stop waits for ever. */
    private static final int TRIES_TO_STOP = 20;

    /** A collector may hand out nothing smaller than a region, which grows with the heap. */
    private static final int RESERVE_BYTES =
            (int) Math.min(32 << 20, Math.max(2 << 20, Runtime.getRuntime().maxMemory() / 1024));

    public final OpenCore openCore;
    private final CallbackExecutor completions;
    private final CoreLock lock = new CoreLock();
    private final Inbox inbox = new Inbox();
    private final SubscriberThreads subscribers = new SubscriberThreads(GRACE);
    private final ExecutorService searcher = Executors.newSingleThreadExecutor(Threads.numbered("search"));
    private final ExecutorService trimmer = Executors.newSingleThreadExecutor(Threads.numbered("trim"));
    private final ElasticPool fetchers =
            new ElasticPool(Executors.newCachedThreadPool(Threads.numbered("fetch")), SortedFile.MOST_READERS);
    private final Semaphore flushing = new Semaphore(1);
    private final Workers workers;
    private final Committer committer;
    private final CoreLoop loop;
    private final Watchdog watchdog;
    private final Thread coreThread = new Thread(this::runCore, "weir-core");
    private volatile boolean closing;
    private volatile Duration grace = GRACE;
    private volatile @Nullable Throwable choreFailure;
    private volatile @Nullable WeirException failure;

    @SuppressWarnings("UnusedVariable") // It is let go of to make room for stopping when the heap is full.
    private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    /** With all tables in memory. */
    public static Engine start(
            Function<Map<String, String>, Composition> composition, Supplier<Store> opener, Options options) {
        return start(composition, opener, null, options);
    }

    public static Engine start(
            Function<Map<String, String>, Composition> composition, StoreOpener location, Options options) {
        return start(composition, location::open, location.disk((EngineSettings) options), options);
    }

    /** It closes the room for tables on disk together with the store. */
    public static Engine start(
            Function<Map<String, String>, Composition> composition,
            Supplier<Store> opener,
            @Nullable DiskMaps disk,
            Options options) {
        EngineSettings settings = (EngineSettings) options;
        Store store = opener.get();
        EmbeddedHost host = start(
                store,
                disk,
                settings,
                (completions, now) -> new OpenCore(
                        composition,
                        settings,
                        store,
                        disk,
                        Router.NONE,
                        completions,
                        UUID.randomUUID().toString(),
                        now,
                        now));
        return new HostedEngine(host.openCore, host);
    }

    /** Opens the core that a host is to run. */
    public interface CoreOpener {
        OpenCore open(Executor completions, long now);
    }

    /** It closes the store and the room for tables when it stops, and also if it cannot start. */
    public static EmbeddedHost start(Store store, @Nullable DiskMaps disk, EngineSettings settings, CoreOpener opener) {
        Coordinator coordinator = null;
        try {
            CallbackExecutor completions = new CallbackExecutor();
            long nanos = System.nanoTime();
            long now = settings.clock.millis();
            OpenCore openCore = opener.open(completions, now);
            coordinator = Coordinators.recover(settings, openCore.core, openCore.healthMonitor);
            EmbeddedHost host = new EmbeddedHost(openCore, completions, coordinator, now, nanos);
            openCore.core.execute(new Command.Measured(openCore.measure()));
            Segment first = openCore.core.seal();
            openCore.append(first);
            openCore.flushHistory();
            host.release(first);
            store.whenLost(host::stopFor);
            openCore.measure();
            host.watchdog.start();
            host.committer.start();
            host.coreThread.start();
            return host;
        } catch (RuntimeException | Error e) {
            try (Store opened = store;
                    DiskMaps local = disk;
                    Coordinator recovered = coordinator) {
                throw e;
            }
        }
    }

    /** Only the committer's thread uses it. */
    private long unmeasuredBytes;

    private EmbeddedHost(
            OpenCore openCore, CallbackExecutor completions, @Nullable Coordinator coordinator, long now, long nanos) {
        this.openCore = openCore;
        this.completions = completions;
        workers = new Workers(this::report, coordinator);
        committer = new Committer(this::commit, () -> LockSupport.unpark(coreThread));
        loop = new CoreLoop(openCore.core, lock, inbox, committer, workers, this::fetch, openCore.settings, now, nanos);
        openCore.core.fetches().timeBy(System::nanoTime);
        watchdog =
                new Watchdog(openCore, this, committer, () -> Objects.requireNonNullElse(lock.borrower(), coreThread));
        coreThread.setDaemon(false);
    }

    private void report(Command.Report news) {
        inbox.addFirst(news);
        LockSupport.unpark(coreThread);
    }

    private void fetch(Fetch fetch) {
        fetchers.add(guarded(() -> {
            fetch.run();
            report(new Command.Fetched(fetch));
        }));
    }

    private void commit(Segment segment) {
        openCore.append(segment);
        // The watchdog looks too seldom for a flood, which would use up the readers' reserve before it is refused.
        unmeasuredBytes += segment.entries().stream()
                .mapToLong(entry -> entry.bytes().length)
                .sum();
        if (unmeasuredBytes >= MEASURE_EVERY_BYTES) {
            unmeasuredBytes = 0;
            openCore.measure();
        }
        release(segment);
    }

    private void release(Segment segment) {
        segment.attempts().forEach(workers::start);
        workers.keepOnly(segment.load().graph());
        segment.verdicts().forEach(workers::finish);
        openCore.announce(segment, openCore.settings.clock.millis());
        segment.searches().forEach(search -> searcher.execute(guarded(() -> search(search))));
        if (segment.entries().stream().anyMatch(entry -> entry.log() == Log.OUTPUT)) {
            subscribers.wake();
        }
        if (segment.flush() != null) {
            // A disk that falls behind holds up the commits, and so the core, before the writes can fill the heap.
            flushing.acquireUninterruptibly();
            trimmer.execute(() -> {
                guarded(() -> openCore.trim(segment)).run();
                flushing.release();
                // A table's move rests during a flush.
                LockSupport.unpark(coreThread);
            });
        } else if (!segment.trims().isEmpty()) {
            trimmer.execute(guarded(() -> openCore.trim(segment)));
        }
    }

    private void search(ArchiveReader search) {
        openCore.search(search);
        send(new Command.Searched(search));
    }

    /** Work on the store that nobody waits for. If it fails, the engine stops. */
    private Runnable guarded(Runnable chore) {
        return () -> {
            try {
                chore.run();
            } catch (RuntimeException | Error e) {
                stopFor(e);
            }
        };
    }

    private void stopFor(Throwable cause) {
        choreFailure = cause;
        LockSupport.unpark(coreThread);
    }

    private void runCore() {
        Throwable stoppedBy = null;
        try {
            lock.take();
            while (!closing && isSound()) {
                if (loop.turn()) {
                    loop.sleep();
                }
            }
            windDown();
        } catch (Throwable e) {
            // A broken invariant: whatever is in the open segment must never be written.
            stoppedBy = e;
        }
        reserve = null;
        for (int tries = 1; ; tries++) {
            try {
                committer.close();
                shutDown(
                        stoppedBy != null
                                ? stoppedBy
                                : committer.failure() != null ? committer.failure() : choreFailure);
                return;
            } catch (OutOfMemoryError e) {
                if (tries == TRIES_TO_STOP) {
                    throw e;
                }
            }
        }
    }

    private boolean isSound() {
        return committer.failure() == null && choreFailure == null;
    }

    private void windDown() {
        Core core = openCore.core;
        core.windDown();
        loop.hurry();
        long deadline = System.nanoTime() + grace.toNanos();
        while (isSound() && deadline - System.nanoTime() > 0 && (core.isWorking() || !inbox.isEmpty())) {
            if (loop.turn() && core.isWorking()) {
                loop.sleep();
            }
        }
        while (isSound() && !inbox.isEmpty() && deadline + GRACE.toNanos() - System.nanoTime() > 0) {
            inbox.workedOff();
            inbox.deliver(core, 0, Integer.MAX_VALUE);
        }
        while (isSound() && !committer.isFree()) {
            LockSupport.parkNanos(this, GRACE.toNanos());
        }
        if (isSound() && core.hasUnsealed()) {
            committer.hand(core.seal().withoutCalls());
        }
    }

    private void shutDown(@Nullable Throwable cause) {
        WeirException why = cause == null ? null : stoppedBy(cause);
        failure = why;
        WeirException told = why != null
                ? why
                : new WeirException("The engine is closed. Work that it had admitted resumes at the next open.");
        openCore.stop(told);
        subscribers.fail(told);
        watchdog.close();
        searcher.shutdownNow();
        fetchers.close();
        // A program may have left this thread interrupted, and the store must not close under a trim.
        Thread.interrupted();
        Threads.finish(trimmer, UNBOUNDED);
        try (Store store = openCore.store) {
            openCore.closeDisk();
            workers.close();
            if (why == null) {
                openCore.flushHistory();
            }
        } catch (RuntimeException e) {
            failure = why == null ? stoppedBy(e) : why;
        }
        completions.close();
    }

    private static WeirException stoppedBy(Throwable cause) {
        String what = cause instanceof WeirException
                ? String.valueOf(cause.getMessage())
                : "The engine has stopped: " + cause + ".";
        return new WeirException(what, cause);
    }

    @Override
    public <R> void sendInOrder(int batches, Command<R> command, Answer<R> answer) {
        if (command instanceof Command.Read && lock.tryBorrow()) {
            readHere(command, answer);
        } else {
            boolean sealsSoon =
                    command instanceof Command.Submit && lock.isLent() && openCore.settings.commitIntervalMillis == 0;
            inbox.add(new SentCommand<>(batches, command, answer));
            LockSupport.unpark(coreThread);
            if (sealsSoon) {
                committer.expect();
            }
        }
    }

    private <R> void readHere(Command<R> read, Answer<R> answer) {
        try {
            if (loop.read(read, answer)) {
                LockSupport.unpark(coreThread);
            }
        } catch (RuntimeException | Error e) {
            // What the user's reader throws is an answer, so this is a fault of the core.
            stopFor(e);
        } finally {
            lock.giveBack();
        }
    }

    @Override
    public long wallMillis() {
        return openCore.settings.clock.millis();
    }

    @Override
    public void await(CompletableFuture<?> future) {
        future.handle((value, error) -> true).join();
    }

    @Override
    public void awaitInterruptibly(CompletableFuture<?> future) {
        try {
            future.get();
        } catch (ExecutionException e) {
            // The caller finds the failure in the future.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WeirException("The thread was interrupted while it waited for the engine's work to settle.", e);
        }
    }

    @Override
    public void enter(CheckedInput checked) {
        openCore.backpressure.enter(checked);
    }

    @Override
    public void start(Delivery<?> delivery) {
        subscribers.start(delivery);
    }

    @Override
    public void checkCaller() {
        if (lock.isHeldByCaller()) {
            throw new IllegalStateException(
                    "A program or a read cannot use the engine. Use its Tx, or make it a call.");
        }
    }

    @Override
    public void checkDatabases(Graph graph) {
        Coordinators.requireBound(graph, openCore.settings);
    }

    /** Closes, and gives the work under way only so long, since a successor is waiting to go on with it. */
    public void closeWithin(Duration limit) {
        grace = limit;
        close();
    }

    @Override
    public void close() {
        subscribers.close();
        boolean first = !closing;
        if (failure == null) {
            openCore.backpressure.close(new WeirException("The engine is closed."));
        }
        closing = true;
        LockSupport.unpark(coreThread);
        Threads.join(coreThread, UNBOUNDED);
        WeirException why = failure;
        if (first && why != null) {
            throw new WeirException(String.valueOf(why.getMessage()), why);
        }
    }
}
