package dev.weir.core.execution;

import dev.weir.Child;
import dev.weir.Handle;
import dev.weir.Memo;
import dev.weir.Program;
import dev.weir.Reply;
import dev.weir.Rollback;
import dev.weir.Schedule;
import dev.weir.Signal;
import dev.weir.Source;
import dev.weir.Table;
import dev.weir.Tx;
import dev.weir.Until;
import dev.weir.Window;
import dev.weir.codec.ByteSink;
import dev.weir.compensation.RollbackIntent;
import dev.weir.core.admission.HeapEstimator;
import dev.weir.core.admission.InputChecker;
import dev.weir.core.common.CheckedBatch;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.FailureReason;
import dev.weir.core.common.InputLimits;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.Family;
import dev.weir.core.composite.TimerKey;
import dev.weir.core.composite.Trigger;
import dev.weir.core.journal.Clocks;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.NamedCodec;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.OpenTable;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.core.tables.TableView;
import dev.weir.core.tables.UserTables;
import dev.weir.core.time.Signals;
import dev.weir.core.time.Timers;
import dev.weir.core.time.Watermarks;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.StreamNode;
import dev.weir.scheduler.Waits.Wait;
import dev.weir.spec.Durations;
import dev.weir.spec.ProgramSpec;
import dev.weir.spec.ScheduleSpec;
import dev.weir.window.TimeWindow;
import dev.weir.window.WindowTx;
import dev.weir.window.Windowing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link Tx} of whichever program is running. There is one, used again for each run, so a run allocates none. */
final class Transaction extends TableView implements WindowTx {
    private static final int DEEPEST_CHILD = 64;

    /** Whether this run has changed anything, and the memos that it left. */
    boolean changed;

    final List<EncodedValue> memos = new ArrayList<>();

    /** The bytes that the whole unit has written, emitted and passed on. */
    long written;

    /** What the running unit threw when it last ran in this composite. */
    @Nullable
    Throwable lastError;

    private final Graph graph;
    private final Clocks clocks;
    private final Router router;
    private final Families families;
    private final Signals signals;
    private final Timers timers;
    private final Watermarks watermarks;
    private final Schema schema;
    private final UnitRunner runner;
    private final UnitEffects effects;
    private final @Nullable ReadWriteSet readWriteSet;
    private final ByteSink scratch = new ByteSink();
    private @Nullable Composite composite;
    private @Nullable ProgramNode program;
    private boolean backward;

    /** Made only when a program asks for it. */
    private @Nullable ProgramContext scope;

    Transaction(
            Graph graph,
            Clocks clocks,
            Schema schema,
            UserTables userTables,
            Router router,
            Timers timers,
            HeapEstimator heap,
            Watermarks watermarks,
            UnitRunner runner,
            Families families,
            Signals signals) {

        super(userTables, clocks, heap::room, runner.readWriteSet);
        this.graph = graph;
        this.families = families;
        this.signals = signals;
        this.clocks = clocks;
        this.router = router;
        this.timers = timers;
        this.watermarks = watermarks;

        this.schema = schema;
        this.runner = runner;
        this.effects = runner.effects;
        this.readWriteSet = runner.readWriteSet;
    }

    /** Starts a run: a compensation if it is given a scope. */
    void begin(Composite composite, ProgramNode program, @Nullable ProgramContext compensating) {
        this.composite = composite;
        this.program = program;
        scope = compensating;
        backward = compensating != null;
        changed = false;
        memos.clear();
    }

    private ProgramNode program() {
        checkLent();
        return Objects.requireNonNull(program);
    }

    private Composite composite() {
        checkLent();
        return Objects.requireNonNull(composite);
    }

    private ProgramContext scope() {
        if (scope == null) {
            scope = ProgramContext.forward(schema, composite(), runner.currentRun());
        }
        return scope;
    }

    @Override
    public <K, V> void put(Table<K, V> table, K key, V value) {
        OpenTable<K, V> open = open(table);
        spend(open.rows().put(key, value));
        if (open.expiries() != null) {
            open.expiries().put(key, clocks.now + open.lifetime());
        }
        wrote(open, key);
    }

    @Override
    public <K> boolean delete(Table<K, ?> table, K key) {
        OpenTable<K, ?> open = open(table);
        boolean existed = open.delete(key);
        if (open.stamps() != null && readWriteSet != null) {
            readWriteSet.read(open, key);
        }
        if (existed) {

            wrote(open, key);
        }
        return existed;
    }

    private <K> void wrote(OpenTable<K, ?> open, K key) {
        changed = true;
        if (open.stamps() != null && readWriteSet != null) {
            readWriteSet.wrote(open, key);
        }
    }

    @Override
    public <I> void trigger(Program<I> next, I input) {
        ProgramNode target = forwardOnly("trigger").triggered(next);
        if (target == null) {
            throw undeclared("trigger", next, "triggers");
        }
        add(target, input);
    }

    @Override
    public <I> void await(Signal<?> signal, String key, Duration timeout, Program<I> next, I input) {
        require(
                forwardOnly("wait").spec().waits.contains(new ProgramSpec.Wait(signal, next)),
                "await",
                signal,
                "awaits");
        Wait wait = new Wait(
                signal.name(),
                InputLimits.key("A wait's key", key),
                clocks.now + Durations.clampedMillis(timeout),
                0,
                id());
        add(graph.program(next), input).wait = wait;
    }

    @Override
    public <I> void start(Program<I> first, I input) {
        startChild(first, composite().key, input);
    }

    @Override
    public <I> void start(Program<I> first, String key, I input) {
        startChild(first, InputLimits.key("A child's key", key), input);
    }

    private <I> void startChild(Program<I> first, @Nullable String key, I input) {
        require(forwardOnly("start a child").spec().starts.contains(first), "start", first, "starts");
        Family.Link link = composite().family.link();
        if (link != null && link.depth() == DEEPEST_CHILD) {
            throw new IllegalArgumentException("Children nest at most 64 deep. To repeat work, use continueWith.");
        }
        effects.children.add(new UnitEffects.Started(pack(first, input), key));
    }

    @Override
    public <I> void awaitChildren(Until until, Program<I> next, I input) {
        require(forwardOnly("wait").spec().afterChildren.contains(next), "await children for", next, "awaitsChildren");
        if (effects.afterChildren != null) {
            throw new IllegalStateException("Unit \"" + program().unit() + "\" already awaits its children.");
        }
        effects.until = Objects.requireNonNull(until);
        effects.afterChildren = add(graph.program(next), input);
    }

    @Override
    public List<Child> children(Program<?> first) {
        forwardOnly("ask for children");
        String name = graph.program(first).name();
        return families.members(composite()).stream()
                .filter(member -> member.program().equals(name))
                .<Child>map(member -> new ChildView(
                        member.id(),
                        Optional.ofNullable(member.result()).map(result -> new CompositeOutcome(result, schema))))
                .toList();
    }

    @Override
    public <I> void continueWith(Program<I> first, I input) {
        require(forwardOnly("continue").spec().starts.contains(first), "continue with", first, "starts");
        if (composite().family.link() == null
                || effects.next != null
                || composite().family.next() != null) {
            throw new IllegalStateException("Only a child can be continued, and only once.");
        }
        effects.next = pack(first, input);
    }

    @Override
    public long round() {
        Family.Link link = composite().family.link();
        return link == null ? 1 : link.round();
    }

    @Override
    public Optional<Rollback> rollback() {
        return Optional.ofNullable(backward ? composite().trouble : null)
                .map(why -> new Rollback(cause(why), why.reason()));
    }

    private Rollback.Cause cause(FailureReason why) {
        if (Objects.requireNonNull(composite().rollback).cause == RollbackIntent.Cause.PARENT) {
            return Rollback.Cause.PARENT;
        }
        if (why.refused()) {
            return Rollback.Cause.REFUSAL;
        }
        return why.trace() == null ? Rollback.Cause.REQUEST : Rollback.Cause.EXCEPTION;
    }

    @Override
    public void dropSignals(Signal<?> signal, String key) {
        checkLent();
        signals.drop(schema.slot(signal).name(), key);
    }

    private Trigger add(ProgramNode target, Object input) {
        NamedCodec slot = schema.input(target);
        Trigger trigger;
        if (target.unit() == program().unit()) {
            trigger = new Trigger(target, slot.copy(input), program);
            runner.enqueue(trigger);
        } else {
            byte[] encoded = slot.encode(input, scratch);
            spend(encoded.length);
            Object copy = isCompositesInput(target, input, encoded) ? composite().input : slot.copy(input, encoded);
            trigger = new Trigger(target, copy, program);
            trigger.encoded = encoded;
            effects.triggers.add(trigger);
        }
        if (readWriteSet != null) {
            readWriteSet.triggered(target);
        }
        return trigger;
    }

    /** A saga often passes its input on from step to step. That is then kept and stored only once. */
    @SuppressWarnings("ReferenceEquality") // A quick way out. The user's equals need not say that the bytes are equal.
    private boolean isCompositesInput(ProgramNode target, Object input, byte[] encoded) {
        Composite running = composite();
        return running.origin.hasInputFor(target)
                && (input == running.input
                        || Arrays.equals(
                                encoded,
                                schema.input(target)
                                        .store(running.input, running.encoded)
                                        .bytes()));
    }

    @Override
    public <T> void emit(Source<T> source, T value) {
        emit(source, value, UNTIMED);
    }

    @Override
    public <T> void emit(Source<T> source, T value, long time) {
        require(program().spec().emits.contains(source), "emit to", source, "emits");
        StreamNode stream = graph.stream(source);
        NamedCodec slot = schema.tuple(stream);
        CheckedBatch arrival = InputChecker.arrival(slot, source, value, scratch);
        if (time != UNTIMED && arrival.eventTime() == CheckedBatch.UNTIMED) {
            arrival = new CheckedBatch(arrival.value(), arrival.key(), time, arrival.terms(), arrival.encoded());
        }
        spend(arrival.bytes());
        effects.emitted.add(new UnitEffects.Emitted(
                stream, arrival, new EncodedValue(slot.code(), Objects.requireNonNull(arrival.encoded()))));
        changed = true;
    }

    @Override
    public <R> void reply(Reply<R> reply, R value) {
        require(forwardOnly("reply").spec().replies.contains(reply), "give the reply", reply, "replies");
        EncodedValue payload = schema.slot(reply).pack(value);
        int others = bytesBeside(reply, composite().replies) + bytesBeside(reply, effects.replies);
        InputLimits.value("the replies of one composite", others + payload.bytes().length);
        effects.replies.put(reply.name(), payload);
    }

    private static int bytesBeside(Reply<?> reply, Map<String, EncodedValue> replies) {
        int bytes = 0;
        for (Map.Entry<String, EncodedValue> other : replies.entrySet()) {
            bytes += other.getKey().equals(reply.name()) ? 0 : other.getValue().bytes().length;
        }
        return bytes;
    }

    @Override
    public <M> void leave(Memo<M> memo, M value) {
        ProgramSpec spec = forwardOnly("leave a memo").spec();
        require(spec.memos.contains(memo) || spec.windowMemos.contains(memo), "leave the memo", memo, "leaves");
        memos.add(pack(memo, value));
    }

    @Override
    public <T> boolean add(Window<T, ?> window, String key, T tuple) {
        require(program().spec().windows.containsKey(window), "add to the window", window, "feeds");
        return program()
                .spec()
                .feed(this, window, key, tuple, !backward && program().spec().isCompensated());
    }

    @Override
    public long watermark(TimeWindow<?, ?> window) {
        // A composite that met none, or adds while it goes backward, may come after the window has really been closed.
        long closed = closableThrough(window);
        return Math.max(closed, composite().watermarks.of(window.name, closed));
    }

    @Override
    public long closableThrough(TimeWindow<?, ?> window) {
        return watermarks.of(window).closable();
    }

    @Override
    public boolean isFarAhead(long time) {
        return watermarks.isFarAhead(time);
    }

    @Override
    public boolean retracts(Windowing<?, ?> window) {
        return graph.retracts(window);
    }

    @Override
    public <M> List<M> memos(Memo<M> memo) {
        return scope().memos(memo);
    }

    @Override
    public <I> void schedule(Program<I> target, String key, I input, Schedule schedule) {
        TimerKey timer = timer(target, key);
        ScheduleSpec spec = (ScheduleSpec) schedule;
        boolean again = target == program().spec().program;
        boolean outlastsFailure = program().spec().stands && again;
        // A program that sets its own next timer would make a trace with no end.
        Map<String, String> trace = again ? Map.of() : composite().terms.trace();
        if (timers.set(
                timer, pack(target, input), spec, spec.stands() ? 0 : id(), outlastsFailure, trace, effects.routed)) {
            changed = true;
            if (!spec.stands()) {
                runner.commits.timer(timer);
            }
        }
    }

    @Override
    public boolean cancel(Program<?> target, String key) {
        boolean pending = timers.cancel(timer(target, key), effects.routed);
        changed |= pending || !router.isLocal(key);
        return pending;
    }

    private TimerKey timer(Program<?> target, String key) {
        require(program().spec().schedules.contains(target), "set or cancel a timer for", target, "schedules");
        return new TimerKey(target.name(), InputLimits.key("A timer's key", key));
    }

    @Override
    public <S> void signal(Signal<S> signal, String key, S payload) {
        require(program().spec().signals.contains(signal), "send", signal, "signals");
        effects.signals.add(
                new Signals.Sent(signal.name(), InputLimits.key("A signal's key", key), pack(signal, payload)));
        changed = true;
    }

    private <T> EncodedValue pack(Handle<T> handle, T value) {
        EncodedValue payload = schema.slot(handle).pack(value);
        spend(payload.bytes().length);
        return payload;
    }

    private void spend(int bytes) {
        written += bytes;
        if (written > InputLimits.UNIT_BYTES) {
            throw new IllegalArgumentException("Unit \"" + program().unit()
                    + "\" writes more than 128 MiB in one run. Split the work over several composites.");
        }
    }

    private ProgramNode forwardOnly(String act) {
        if (backward) {
            throw new IllegalStateException("The compensation of \"" + program + "\" cannot " + act + ": its composite"
                    + " only goes backward. Emit to a derived stream, or set a timer.");
        }
        return program();
    }

    private void require(boolean declared, String act, Object what, String declaration) {
        if (!declared) {
            throw undeclared(act, what, declaration);
        }
    }

    private IllegalArgumentException undeclared(String act, Object what, String declaration) {
        return new IllegalArgumentException("Program \"" + program + "\" may not " + act + " \"" + what
                + "\". Declare it with " + declaration + "(...).");
    }

    @Override
    public Optional<Throwable> lastError() {
        checkLent();
        return Optional.ofNullable(lastError);
    }

    @Override
    public long id() {
        return composite().id;
    }

    @Override
    public Optional<String> batchKey() {
        return Optional.ofNullable(composite().key);
    }

    @Override
    public Instant eventTime() {
        return Instant.ofEpochMilli(composite().eventTime);
    }

    @Override
    public Map<String, String> headers() {
        return scope().headers();
    }

    @Override
    public <I> List<I> inputs(Program<I> self) {
        return scope().inputs(self);
    }

    @Override
    public <S> Optional<S> received(Signal<S> signal) {
        return scope().received(signal);
    }

    @Override
    public <M> Optional<M> memo(Memo<M> memo) {
        return scope().memo(memo);
    }
}
