package dev.weir.core;

import dev.weir.View;
import dev.weir.WeirException;
import dev.weir.core.admission.InputChecker;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.Lists;
import dev.weir.core.common.RunningCode;
import dev.weir.core.common.StoreSize;
import dev.weir.core.composite.Step;
import dev.weir.core.execution.Attempt;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.ReaderPositions;
import dev.weir.core.observe.Counters;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.ReadView;
import dev.weir.disk.Fetches;
import dev.weir.graph.Graph;
import dev.weir.scheduler.Task;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The engine without its threads, clock and disk. A host calls it from one thread at a time, in a loop: {@link #tick},
 * {@link #execute} each command that has come, {@link #run}, and {@link #seal} whenever the store can take a segment.
 *
 * <p>The core never waits for the store. It runs ahead on what is not yet durable, and that is safe because nothing
 * leaves it except in a {@link Segment}, behind the entries that it rests on. Only a pure call, and what rests on
 * durable segments alone, does not wait.
 */
public final class Core {
    /** Past this no unit runs until the segment is sealed, which bounds it however large the values are. */
    private static final long FULL_SEGMENT_BYTES = 32 << 20;

    /** A segment is held several times over on its way to the store, so in a small heap it is only this part. */
    private static final int SEGMENTS_IN_HEAP = 64;

    /** What a composite counts toward that. It stays in memory until the seal, even if it has ended. */
    private static final int COMPOSITE_BYTES = 64;

    /** Well over the minute that a store takes to give room back. */
    private static final long CHECKPOINT_FOR_ROOM_MILLIS = 300_000;

    private final EngineSettings settings;
    private final SegmentWriter writer;
    private final Clocks clocks;
    private final Router router;
    private final Counters counts = new Counters();
    private final AtomicReference<@Nullable RunningCode> activity = new AtomicReference<>();
    private final Function<Graph, CompositionRuntime> runtimes;
    private final List<Runnable> idleWatchers = new ArrayList<>();

    /** Any thread may use what never changes in it. */
    private volatile CompositionRuntime runtime;

    private @Nullable LiveUpgrade upgrade;
    private boolean evolving;
    private final long fullSegmentBytes;
    private long nextCheckpointForRoom = Long.MIN_VALUE;

    /** In a burst of alarms, the steps that were queued with the last slice. They go before the next slice fires. */
    private int stepsOwed;

    /**
     * Opens a core on a journal that has been replayed.
     *
     * @param idIfNew the id that a new store takes, which no other store may have
     * @throws dev.weir.WeirException if the composition or the settings do not fit what is stored
     */
    public Core(
            Graph graph,
            EngineSettings settings,
            Journal journal,
            Router router,
            String idIfNew,
            long wallMillis,
            long steadyMillis) {
        fullSegmentBytes = Math.min(FULL_SEGMENT_BYTES, settings.maxHeap / SEGMENTS_IN_HEAP);
        this.settings = settings;
        this.router = router;
        clocks = journal.clocks;
        writer = new SegmentWriter(settings, journal, idIfNew, wallMillis, steadyMillis);
        writer.archiveIndex.endLostBlock();
        runtimes = next -> new CompositionRuntime(next, settings, writer, counts, router, activity, this::schema);
        runtime = runtimes.apply(graph);
        runtime.recovery.restore();
        runtime.recovery.resume();
    }

    /** Answers at once, from what may not be durable yet. */
    @SuppressWarnings("unchecked") // The handler answers each command with the type that it names.
    public <R> R query(Command.Query<R> query) {
        return (R) new CommandHandler(this, runtime).query(query);
    }

    public void execute(Command<?> command) {
        execute(command, Answer.none());
    }

    @SuppressWarnings("unchecked") // The handler answers each command with the type that it names.
    public <R> void execute(Command<R> command, Answer<R> answer) {
        new CommandHandler(this, runtime).handle(command, (Answer<Object>) answer);
    }

    public void tick(long wallMillis, long steadyMillis) {
        clocks.tick(wallMillis, steadyMillis);
        runtime.scheduler.tick(steadyMillis);
        writer.horizon.advance(runtime::archiveMayGo);
    }

    /** Fires what is due and takes up to so many steps. Says how many it took; fewer means that it has no more now. */
    public int run(int steps) {
        int taken = 0;
        if (!runtime.pastHorizon.sweep(writer.horizon.position(Log.ARCHIVE))
                || !runtime.aged.sweepAged(clocks.age(), settings.horizonMillis)) {
            return steps;
        }
        do {
            if (runtime.admission.hasInputInLine() && runtime.timekeeper.isDue()) {
                // Input that has come goes before the alarms.
                runtime.admission.admitAll();
            }
            if (stepsOwed <= 0 && runtime.timekeeper.advance() && runtime.timekeeper.isInBurst()) {
                stepsOwed = runtime.scheduler.count(Task.State.QUEUED);
            }
            if (!runtime.expired.sweep(clocks.now)) {
                return steps;
            }
            boolean full = isFull();
            while (taken < steps && !full && step()) {
                taken++;
                stepsOwed--;
                full = runtime.heap.checkIfGrown(writer.journal.writtenBytes + writer.archive.size()) && isFull();
            }
            stepsOwed = taken < steps ? 0 : Math.max(0, stepsOwed);
            if (isFull()) {
                return steps;
            }
        } while (taken < steps && runtime.timekeeper.isDue() && ++taken < steps);
        if (upgrade != null && upgrade.advance()) {
            upgrade = upgrade.isOver() ? null : upgrade;
            return steps;
        }
        if (!idleWatchers.isEmpty() && !runtime.isBusy() && !runtime.timekeeper.isDue()) {
            Lists.drain(idleWatchers).forEach(Runnable::run);
        }
        return taken;
    }

    private boolean step() {
        Task victim = runtime.scheduler.nextToShed();
        if (victim != null) {
            runtime.dispatcher.shed((Step) victim);
        }
        if (runtime.admission.hasInputInLine() && !runtime.scheduler.canStartRequired()) {
            Step step = runtime.admission.admitNext();
            if (step != null) {
                runtime.dispatcher.runAtOnce(step);
            }
            return true;
        }
        // A flood can keep the core shedding for as long as it lasts, so required work takes turns with that.
        Task next = victim == null || runtime.scheduler.canStartRequired() ? runtime.scheduler.next() : null;
        if (next != null) {
            runtime.dispatcher.dispatch((Step) next);
        }
        return victim != null || next != null;
    }

    /** In how many milliseconds from the last tick time alone will give it something to do, or {@code Long.MAX_VALUE}. */
    public long sleepMillis() {
        long steady = Math.min(runtime.scheduler.wakeAt(), upgrade == null ? Long.MAX_VALUE : upgrade.wakeAt());
        long age = Math.min(writer.horizon.dueAt(), runtime.aged.nextAged(settings.horizonMillis));
        age = Math.min(age, runtime.pager.wakeAt());
        long wall = Math.min(until(runtime.timekeeper.wakeAt(), clocks.wall), until(age, clocks.age()));
        return Math.min(
                until(Math.min(steady, runtime.healthCheck.wakeAt()), clocks.steady),
                wall == Long.MAX_VALUE || wall == 0 ? wall : clocks.millisToMove(wall));
    }

    private static long until(long time, long now) {
        return time == Long.MAX_VALUE ? time : Math.max(time, now) - now;
    }

    /** Whether {@link #seal} would have anything to store or to let out. */
    public boolean hasUnsealed() {
        return hasChanges()
                || !writer.outbox.isEmpty()
                || runtime.admission.unreported
                || runtime.healthCheck.isOutdated();
    }

    /** Whether it takes no more steps before the next seal. */
    public boolean isFull() {
        return segmentBytes() >= fullSegmentBytes || writer.journal.tables.isFull();
    }

    private long segmentBytes() {
        return writer.journal.changedBytes()
                + writer.archive.size()
                + (long) COMPOSITE_BYTES * runtime.composites.fresh();
    }

    /** Whether {@link #seal} would have anything to store. */
    public boolean hasChanges() {
        return runtime.admission.hasInputInLine()
                || runtime.composites.haveChanged()
                || writer.hasChanges()
                || runtime.pager.isDue();
    }

    /** Whether admission is held until a change of composition has been answered, so that no seal should be put off. */
    public boolean isEvolving() {
        return evolving;
    }

    /** Closes the open segment. */
    public Segment seal() {
        writer.journal.tables.requireSound();
        evolving = upgrade != null;
        List<Entry> entries = List.of();
        Map<Log, Long> trims = new EnumMap<>(Log.class);
        runtime.admission.admitAll();
        router.sealing();
        if (hasChanges()) {
            runtime.announcer.announce();
            runtime.composites.seal();
            runtime.pager.pageOut();
            runtime.watermarks.seal();
            long position = writer.journal.next();
            runtime.userTables.sealing(position);
            entries = writer.seal(position, trims);
        }
        return writer.outbox.seal(
                entries,
                trims,
                writer.journal.takeFlush(),
                runtime.admission.report(runtime.heap, runtime.healthCheck::problems));
    }

    /** The attempts to start at once: pure calls, and those that the store knows of already. */
    public List<Attempt> takeReadyAttempts() {
        return runtime.calls.takeAhead();
    }

    /** A host that gives these a clock must run what it takes from them, and hand each back as {@link Command.Fetched}. */
    public Fetches fetches() {
        return writer.journal.fetches;
    }

    /** Has a notice run once all that has happened so far is durable. */
    public void whenDurable(Runnable notice) {
        writer.outbox.notices.add(notice);
    }

    /** A number that changes whenever a segment is sealed. */
    public long openSegment() {
        return writer.outbox.seals;
    }

    void whenIdle(Runnable watcher) {
        idleWatchers.add(watcher);
    }

    /** Goes over to another composition as soon as the work under way allows. */
    void evolve(Command.Evolve command, Answer<Object> answer) {
        evolving = true;
        if (command.next() == runtime.graph) {
            answer.give(true);
            return;
        }
        Consumer<CompositionRuntime> adopt = fresh -> {
            runtime = fresh;
            answer.give(true);
        };
        upgrade = new LiveUpgrade(
                runtime,
                () -> runtimes.apply(command.next()),
                writer.journal,
                () -> counts.submissions >= command.submissions(),
                command.timeoutMillis(),
                adopt,
                answer::refuse);
    }

    ReadView view() {
        return new ReadView(runtime.userTables, writer.journal, runtime.heap::room);
    }

    <R> R read(Function<View, R> reader, ReadView view) {
        while (!runtime.expired.sweep(clocks.now)) {
            // A read sees no row that has expired, however many there are.
        }

        view.lend();
        activity.lazySet(view);
        try {
            return reader.apply(view);
        } finally {
            view.revoke();
            activity.lazySet(null);
            writer.journal.tables.requireSound();
        }
    }

    /** The SQL transactions that the journal has decided to commit, and that may not have committed yet. */
    public Set<String> decisions() {
        return runtime.calls.decisions();
    }

    /** The names of the databases that those transactions may have used. */
    public Set<String> decidedDatabases() {
        return runtime.calls.decidedDatabases();
    }

    /**
     * Takes the store's size, which the horizon and the heap's estimate follow. While the disk is short, input is refused and
     * little more is written, so the checkpoint that would have come by itself is brought forward.
     */
    void measured(StoreSize store) {
        runtime.heap.storeSize = store;
        writer.horizon.follow(store);
        runtime.heap.check();
        boolean isShort = store.isShort(settings);
        // A checkpoint needs room before it gives any back.
        if (isShort
                && clocks.steady >= nextCheckpointForRoom
                && store.freeBytes() - writer.journal.tables.liveBytes() >= settings.keepFree / 2) {
            writer.journal.checkpointSoon();
            nextCheckpointForRoom = clocks.steady + CHECKPOINT_FOR_ROOM_MILLIS;
        }
        nextCheckpointForRoom = isShort ? nextCheckpointForRoom : Long.MIN_VALUE;
    }

    /** Fires no more timers or deadlines, so that the work under way can run out. */
    public void windDown() {
        runtime.timekeeper.stop();
        runtime.announcer.stop();
        if (upgrade != null) {
            upgrade.refuse(new WeirException("The engine is closing, and keeps its composition."));
            upgrade = null;
        }
    }

    /** Whether any work is running or could run now. */
    public boolean isWorking() {
        return runtime.isWorking() || runtime.timekeeper.isDue();
    }

    /** Whether a worker has a call, or is about to get one with no further seal. */
    public boolean hasCallsOut() {
        return runtime.scheduler.count(Task.State.TAKEN) > writer.outbox.attempts.size();
    }

    /** Whether the last tick has made an alarm due. */
    public boolean isDue() {
        return runtime.timekeeper.isDue();
    }

    /** How many waiting composites are off the heap. */
    public int pagedOut() {
        return runtime.paged.size();
    }

    public String storeId() {
        return writer.storeId;
    }

    /** Any thread may use it. */
    public InputChecker checker() {
        return runtime.checker;
    }

    /** The user's code that is running on the core, if any is. Any thread may ask. */
    public @Nullable RunningCode activity() {
        return activity.get();
    }

    /** Any thread may use it. */
    public Schema schema() {
        return runtime.schema;
    }

    /** The position of the last segment that was replayed or sealed. */
    public long position() {
        return writer.journal.position();
    }

    /** Other threads may ask it only what its methods allow them to. */
    public ReaderPositions readers() {
        return writer.readers;
    }
}
