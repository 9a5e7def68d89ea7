package dev.weir.host.shared;

import dev.weir.Composition;
import dev.weir.WeirException;
import dev.weir.core.Command;
import dev.weir.core.Core;
import dev.weir.core.admission.InputChecker;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.Logs;
import dev.weir.core.journal.Journal;
import dev.weir.core.routing.Router;
import dev.weir.engine.Engine;
import dev.weir.graph.Graph;
import dev.weir.host.Duties;
import dev.weir.host.ListenerQueue;
import dev.weir.host.embedded.Coordinators;
import dev.weir.host.store.StoreOpener;
import dev.weir.host.threads.CallbackExecutor;
import dev.weir.host.threads.Promises;
import dev.weir.host.threads.Threads;
import dev.weir.store.Store;
import dev.weir.store.StoreInUse;
import dev.weir.store.postgres.InstanceWatch.Others;
import dev.weir.store.postgres.InstanceWatch.Stance;
import dev.weir.store.postgres.SharedStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The thread that takes an instance from role to role. It follows until the store is free and it could take over, and
 * leads until its engine stops. An engine that has stopped was ahead of the store, so the instance then loads the tables
 * anew. No failure ends the loop: each shows in the health until a later turn gets past it.
 */
final class Instance {
    /** How often a follower looks whether the store is free. */
    private static final int LOOK_MILLIS = 100;

    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Every instance's requests wait while a leader winds down, so one that has a successor is quick about it. */
    private static final Duration HAND_OVER = Duration.ofSeconds(2);

    private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);
    private static final long LONGEST_BACK_OFF_NANOS = TimeUnit.SECONDS.toNanos(30);

    final Duties<Engine> duties = new Duties<>(Instance::isDown);
    final CallbackExecutor completions = new CallbackExecutor();
    final Promises promises = new Promises(completions);
    final InboxFormat format;
    final InputChecker checker;
    final CommandCodec codec;
    final RequestSender sender;
    final InstanceHealth health;
    final SharedStore shared;
    final EngineSettings settings;

    private final StoreOpener location;
    private final Graph graph;
    private final Thread thread = new Thread(this::run, "weir-instance");
    private final ScheduledExecutorService dutyThread =
            Executors.newSingleThreadScheduledExecutor(Threads.numbered("duties"));
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Role role;
    private volatile boolean stopping;
    private volatile @Nullable WeirException closeFailure;
    private int waitMillis = 1;
    private long lookAt = System.nanoTime();
    private long backOffNanos;
    private long takeOverAt = System.nanoTime();

    private Instance(Graph graph, StoreOpener location, SharedStore shared, EngineSettings settings) {
        this.graph = graph;
        this.location = location;
        this.shared = shared;
        this.settings = settings;
        Coordinators.requireBound(graph, settings);
        // This core has no store. It lends its checker and its codecs, which thus stay the same whoever leads.
        Core lender = new Core(graph, new EngineSettings(), new Journal(0), Router.NONE, "", 0, 0);
        checker = lender.checker().tracedBy(settings.tracer);
        codec = new CommandCodec(lender);
        format = new InboxFormat(location.cipher());
        sender = new RequestSender(settings, codec.encode(new Command.Sync()), shared.inbox, format);
        health = new InstanceHealth(() -> role, sender, duties, new ListenerQueue(settings.listeners, completions));
        thread.setDaemon(false);
    }

    /** It leads at once if the store is free and no follower is waiting for it, and then fails as any open would. */
    static Instance open(
            Function<Map<String, String>, Composition> composition, StoreOpener location, EngineSettings settings) {
        SharedStore shared = location.share();
        Store taken = null;
        LocalCopy copy = null;
        Instance instance;
        try {
            for (long deadline = System.nanoTime() + GRACE.toNanos(); ; StoreInUse.pause()) {
                Others others = shared.watch.look();
                taken = others.led() || others.candidates() > 0 ? null : shared.tryToLead();
                copy = taken != null
                        ? LocalCopy.load(location.decrypting(taken), location, settings)
                        : loadToFollow(shared, location, settings);
                if (copy != null || System.nanoTime() - deadline > 0) {
                    break;
                }
            }
            instance = new Instance(
                    (Graph) composition.apply(
                            copy == null ? Map.of() : copy.journal().properties()),
                    location,
                    shared,
                    settings);
            if (taken != null) {
                instance.lead(location.decrypting(taken), Objects.requireNonNull(copy));
            } else if (copy != null) {
                instance.follow(copy).doChores();
            }
        } catch (RuntimeException | Error e) {
            try (shared;
                    Store store = taken;
                    LocalCopy loaded = copy) {
                throw e;
            }
        }
        instance.start();
        return instance;
    }

    /** Null for a store that is new or of an earlier release, whose rows a replay converts and only a leader may. */
    private static @Nullable LocalCopy loadToFollow(SharedStore shared, StoreOpener location, EngineSettings settings) {
        LocalCopy copy = shared.followed.isFollowable()
                ? LocalCopy.load(location.decrypting(shared.followed), location, settings)
                : null;
        if (copy != null && copy.journal().tables.hasChanges()) {
            copy.close();
            return null;
        }
        return copy;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The duties keep their own failures.
    private void start() {
        dutyThread.scheduleWithFixedDelay(duties::follow, 1, 1, TimeUnit.SECONDS);
        sender.start();
        thread.start();
        if (role instanceof Leader || (role instanceof Follower follower && follower.misfit() == null)) {
            sender.requests.awaitKnown(GRACE);
        }
    }

    @Nullable
    Role role() {
        return role;
    }

    private void run() {
        while (!stopping) {
            try {
                turn();
                health.trouble = null;
            } catch (RuntimeException | Error e) {
                String why = e instanceof WeirException
                        ? String.valueOf(e.getMessage())
                        : "This instance has met a fault: " + e + ".";
                Logs.ENGINE.log(
                        health.trouble == null ? Level.WARNING : Level.DEBUG,
                        stopping ? why : why + " This instance tries to rejoin by itself.",
                        e instanceof WeirException ? null : e);
                health.trouble = why;
                lookAt = System.nanoTime();
                Threads.pause(PAUSE);
            }
            health.publish();
        }
        try (shared) {
            leave();
        } catch (WeirException e) {
            closeFailure = e;
        }
    }

    private void turn() {
        Role now = role;
        if (now != null && now.isOver()) {
            end(now);
        } else if (now instanceof Leader leader) {
            waitMillis = leader.serve(shared.watch.await(Stance.LEADER, waitMillis) || health.trouble != null);
        } else {
            follow((Follower) now);
        }
    }

    private void end(Role over) {
        role = null;
        if (over instanceof Leader leader) {
            sender.sendTo(null);
            moveDuties(null);
            // It throws why it has stopped, and the pause that follows lets an instance that has the tables go first.
            leader.close(Duration.ZERO);
        } else {
            ((Follower) over).close();
        }
    }

    private void follow(@Nullable Follower follower) {
        boolean able = (follower == null || follower.misfit() == null) && System.nanoTime() - takeOverAt >= 0;
        health.failedTakeover = able ? null : health.failedTakeover;
        boolean notified =
                shared.watch.await(able && follower != null ? Stance.CANDIDATE : Stance.OBSERVER, LOOK_MILLIS);
        if (follower != null && (notified || health.trouble != null)) {
            follower.catchUp();
        }
        if (System.nanoTime() - lookAt < 0) {
            return;
        }
        lookAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS);
        Others others = shared.watch.look();
        sender.led = others.led();
        health.saw(others.led());
        if (!others.led()
                && able
                && !closed.get()
                && (follower != null || others.candidates() == 0)
                && takeOver(follower)) {
            return;
        }
        if (follower != null) {
            follower.doChores();
        } else {
            LocalCopy copy = loadToFollow(shared, location, settings);
            health.unfollowable = copy == null;
            if (copy != null) {
                follow(copy).catchUp();
            }
        }
    }

    private Follower follow(LocalCopy copy) {
        try {
            Follower follower = new Follower(
                    copy,
                    graph,
                    settings,
                    location.decrypting(shared.followed),
                    shared.followed::connection,
                    sender.requests);
            role = follower;
            if (follower.misfit() != null) {
                Logs.ENGINE.log(Level.WARNING, InstanceHealth.COULD_NOT_TAKE_OVER + follower.misfit());
            }
            return follower;
        } catch (RuntimeException | Error e) {
            copy.close();
            throw e;
        }
    }

    /** Says whether it won the store. */
    private boolean takeOver(@Nullable Follower follower) {
        Store won = shared.tryToLead();
        if (won == null) {
            return false;
        }
        Store store = location.decrypting(won);
        try {
            LocalCopy followed = follower == null ? null : follower.handOver(store);
            role = null;
            lead(store, followed != null ? followed : LocalCopy.load(store, location, settings));
            backOffNanos = 0;
            return true;
        } catch (RuntimeException | Error e) {
            backOffNanos = Math.min(LONGEST_BACK_OFF_NANOS, 2 * backOffNanos + TimeUnit.SECONDS.toNanos(1));
            takeOverAt = System.nanoTime() + backOffNanos;
            health.failedTakeover = String.valueOf(e.getMessage());
            try (store) {
                throw e;
            }
        }
    }

    private void lead(Store store, LocalCopy copy) {
        Leader leader = new Leader(store, copy, graph, settings, sender.requests, shared.inbox, format);
        leader.whenHealthChanges(health::publish);
        sender.led = true;
        sender.sendTo(leader.server::receive);
        health.saw(true);
        health.unfollowable = false;
        moveDuties(leader.engine);
        role = leader;
        Logs.ENGINE.log(Level.DEBUG, "This instance leads.");
    }

    /** What uses the store may find it lost before the engine does, so this has the engine look. */
    private static boolean isDown(Engine engine) {
        try {
            return engine.read(view -> false);
        } catch (WeirException stopped) {
            return true;
        }
    }

    private void moveDuties(@Nullable Engine leader) {
        duties.leadWith(leader);
        dutyThread.execute(duties::follow);
    }

    private void leave() {
        Role last = role;
        if (last instanceof Leader leader) {
            handOver(leader);
        } else {
            sender.close();
            if (last instanceof Follower follower) {
                try {
                    if (settings.history != null && health.trouble == null) {
                        follower.flushHistory();
                    }
                } finally {
                    follower.close();
                }
            }
        }
    }

    /** Stops leading, and waits a moment for a successor to begin. */
    private void handOver(Leader leader) {
        boolean succeeded = false;
        try {
            if (!leader.isOver()) {
                // What this instance sent as a follower must not be met again once it has been forgotten.
                leader.serve(true);
                sender.close();
                succeeded = shared.watch.look().candidates() > 0;
            }
        } finally {
            sender.stop();
            leader.close(succeeded ? HAND_OVER : GRACE);
        }
        for (long deadline = System.nanoTime() + HAND_OVER.toNanos();
                succeeded && !shared.watch.look().led() && deadline - System.nanoTime() > 0; ) {
            Threads.pause(Duration.ofMillis(LOOK_MILLIS / 5));
        }
    }

    /** It goes on serving the others while its own requests are being answered. */
    void close() {
        if (closed.getAndSet(true)) {
            Threads.join(thread, Duration.ofDays(1));
            return;
        }
        health.closing = true;
        health.publish();
        duties.close();
        sender.requests.drain(GRACE, LAST_ANSWERS);
        stopping = true;
        Threads.join(thread, Duration.ofDays(1));
        dutyThread.shutdownNow();
        promises.failAll(new WeirException(
                "The engine is closed. Work that had been admitted goes on wherever the store is open."));
        health.closed = true;
        health.publish();
        completions.close();
        WeirException why = closeFailure;
        if (why != null) {
            throw new WeirException(String.valueOf(why.getMessage()), why);
        }
    }
}
