package dev.weir.window;

import dev.weir.Row;
import dev.weir.Schedule;
import dev.weir.Source;
import dev.weir.Table;
import dev.weir.Type;
import dev.weir.View;
import dev.weir.Window;
import dev.weir.Window.Closed;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the time windows with an aggregate share: which time a tuple has, whether it is late, and where results go. */
public abstract class SummarizingWindow<T, A> extends TimeWindow<T, A> implements KeyedProgress<A> {
    private static final long NEVER = Long.MAX_VALUE;

    /** The input with which the closer sends again what it had to set aside. */
    private static final String RESEND = "unsent results";

    /**
     * A key with a watermark of its own.
     *
     * @param reached where its tuples would have brought the watermark, had nothing held it
     * @param quietAt when, by the engine's clock, it will have been quiet for long enough
     * @param lookAt when to see whether the engine's clock closes one of its windows, if it has any
     */
    record KeyClock(
            long watermark,
            long reached,
            long quietAt,
            @Nullable Long lookAt) {}

    final WindowSpec<T, A> spec;
    private final Table<String, KeyClock> keyClocks;

    /** The summaries of each closed window at which the user's merge or function has thrown, by key, start and end. */
    private final Table<Block, List<A>> unsent;

    public static <T, A> SummarizingWindow<T, A> of(WindowSpec<T, A> spec) {
        if (spec.kind == WindowSpec.Kind.SESSIONS) {
            return new SessionWindow<>(spec);
        }
        return spec.panes == 1 && !spec.perKey ? new TumblingWindow<>(spec) : new SlidingWindow<>(spec);
    }

    SummarizingWindow(WindowSpec<T, A> spec) {
        super(spec.name, spec.stands, spec.grace, spec.perKey);
        this.spec = spec;
        keyClocks = Table.of(WindowTables.name(name, "watermarks"), String.class, KeyClock.class);
        unsent = Table.of(
                WindowTables.name(name, WindowTables.UNSENT), Type.of(Block.class), Type.listOf(spec.aggregate.type()));
        if (spec.perKey) {
            tables.add(keyClocks);
            closes(keyClocks.orderedIndex("due", Long.class, (key, own) -> own.lookAt()), this::closeQuiet);
        }
        if (spec.outlet != null) {
            tables.add(unsent);
        }
        if (spec.outlet instanceof WindowSpec.Emission<A, ?> emission) {
            outlets.add(emission.stream());
        }
        if (spec.late != null) {
            outlets.add(spec.late);
        }
    }

    /** Whether no window of a tuple is open. */
    abstract boolean isLate(long time, long watermark);

    /** Adds a summary of so many tuples, as {@link Summaries#add} counts them, and gives the first end that holds it. */
    abstract long place(WindowTx tx, String key, long time, long watermark, A summary, long tuples);

    /** When a key's next window ends, or {@code Long.MAX_VALUE}. Only one with a watermark for each key is asked. */
    long nextEnd(View view, String key) {
        throw new UnsupportedOperationException();
    }

    void closeNext(WindowTx tx, String key) {
        throw new UnsupportedOperationException();
    }

    List<Closed<A>> parts(View view, String key) {
        throw new UnsupportedOperationException();
    }

    void restore(WindowTx tx, Closed<A> part, long watermark) {
        if (!isLate(part.start(), watermark)) {
            place(tx, part.key(), part.start(), watermark, part.value(), 0);
        }
    }

    @Override
    public final boolean add(WindowTx tx, String key, T tuple, boolean undoable) {
        long time = (spec.time != null ? spec.time.apply(tuple) : clock == Clock.ENGINE ? tx.now() : tx.eventTime())
                .toEpochMilli();
        KeyClock own = spec.perKey ? tx.get(keyClocks, key).orElse(null) : null;
        long watermark = own != null ? own.watermark() : clock == Clock.STREAM ? tx.watermark(this) : NO_WATERMARK;
        if (isLate(time, watermark)) {
            return late(tx, spec.late, tuple);
        }
        A summary = spec.aggregate.single().apply(tuple);
        long firstEnd = place(tx, key, time, watermark, summary, 1);
        if (undoable) {
            remember(tx, Placed.in(spec, key, time, firstEnd), summary);
        }
        if (spec.perKey) {

            boolean live = spec.isLive.test(tuple) || (own != null && own.lookAt() != null && own.quietAt() != NEVER);
            long reached = Math.max(
                    own == null ? NO_WATERMARK : own.reached(), tx.isFarAhead(time) ? NO_WATERMARK : time - grace);
            advance(
                    tx,
                    key,
                    new KeyClock(
                            Math.max(watermark, Math.min(reached, earliestToCome())),
                            reached,
                            quietAt(tx, live),
                            own == null ? null : own.lookAt()));
        }
        return true;
    }

    @Override
    final boolean mayHold(WindowTx tx, Placed place) {
        long closed = spec.perKey
                ? tx.get(keyClocks, place.key()).map(KeyClock::watermark).orElse(NO_WATERMARK)
                : tx.closableThrough(this);
        return place.fits(spec) || place.until() > closed;
    }

    private long quietAt(View view, boolean live) {
        return live ? view.now().toEpochMilli() + quietMillis() : NEVER;
    }

    private long earliestToCome() {
        return spec.earliestToCome == null ? NEVER : spec.earliestToCome.getAsLong();
    }

    @Override
    public final boolean isHeld() {
        return earliestToCome() != NEVER;
    }

    @Override
    public final boolean needsKeyOrder() {
        return spec.perKey && spec.earliestToCome == null;
    }

    @Override
    public final boolean closesWithAction() {
        return spec.outlet instanceof WindowSpec.Action;
    }

    /** Moves a key's own watermark. An earlier look stays, so that a run of tuples does not move the key in the index. */
    private void advance(WindowTx tx, String key, KeyClock to) {
        long end = nextEnd(tx, key);
        for (; end <= to.watermark(); end = nextEnd(tx, key)) {
            closeNext(tx, key);
        }
        long due = end <= to.reached() ? tx.now().toEpochMilli() : quietlyClosedAt(end, to);
        Long lookAt = due == NEVER ? null : (Long) Math.min(due, Objects.requireNonNullElse(to.lookAt(), NEVER));
        tx.put(keyClocks, key, new KeyClock(to.watermark(), to.reached(), to.quietAt(), lookAt));
    }

    private long quietlyClosedAt(long end, KeyClock own) {
        return end == NEVER ? NEVER : Math.max(end + grace, own.quietAt());
    }

    private void closeQuiet(WindowTx tx, Row<String, KeyClock> row) {
        KeyClock own = row.value();
        long end = nextEnd(tx, row.key());
        long reached =
                quietlyClosedAt(end, own) <= tx.closableThrough(this) ? Math.max(end, own.reached()) : own.reached();
        advance(tx, row.key(), new KeyClock(reached, reached, own.quietAt(), null));
    }

    @Override
    public final void closeAll(WindowTx tx) {
        for (Row<String, KeyClock> row : inKeyOrder(tx, keyClocks)) {
            long reached = row.value().reached();
            for (long end = nextEnd(tx, row.key()); end != NEVER; end = nextEnd(tx, row.key())) {
                closeNext(tx, row.key());
                reached = Math.max(reached, tx.isFarAhead(end) ? reached : end);
            }
            tx.put(keyClocks, row.key(), new KeyClock(reached, reached, NEVER, null));
        }
    }

    @Override
    public final List<Window.Open<A>> open(View view) {
        return inKeyOrder(view, keyClocks).stream()
                .map(row -> new Window.Open<>(
                        row.key(), row.value().watermark(), row.value().quietAt() != NEVER, parts(view, row.key())))
                .toList();
    }

    @Override
    public final void restore(WindowTx tx, Window.Open<A> open) {
        long watermark = Math.max(NO_WATERMARK, open.progress());
        open.parts().forEach(part -> restore(tx, part, watermark));
        advance(tx, open.key(), new KeyClock(watermark, watermark, quietAt(tx, open.closesWhenQuiet()), null));
    }

    @Override
    public final void takeOver(WindowTx tx, String key, long position, long progress, A summary) {
        if (!isLate(position, progress)) {
            place(tx, key, position, progress, summary, 0);
            if (spec.perKey) {
                long watermark = tx.get(keyClocks, key).map(KeyClock::watermark).orElse(progress);
                long now = tx.now().toEpochMilli();
                tx.put(keyClocks, key, new KeyClock(watermark, watermark, now + quietMillis(), now));
            }
        }
    }

    @Override
    public final @Nullable Type<A> takesOver(long slide, boolean byCount) {
        boolean fits = !byCount
                && spec.kind == WindowSpec.Kind.TIME
                && spec.grid instanceof Grid.Fixed fixed
                && fixed.slide() % slide == 0;
        return fits ? spec.aggregate.type() : null;
    }

    @Override
    public long lastEnd(long latest, long limit) {
        return spec.grid.startOf(Math.min(spec.grid.paneAt(latest) + spec.panes, spec.grid.paneAt(limit)));
    }

    @Override
    public final @Nullable Source<?> results() {
        return spec.outlet == null ? null : spec.outlet.stream();
    }

    /**
     * Emits the window that these summaries make up, if there are any. One at which the user's code throws must not hold up
     * other keys, so it fails in a composite of its own. Only an action, which may have written by then, fails this one.
     */
    final void emit(WindowTx tx, String key, long start, long end, Supplier<List<A>> summaries) {
        WindowSpec.Outlet<A> outlet = spec.outlet;
        List<A> parts = outlet == null ? List.of() : summaries.get();
        if (outlet == null || parts.isEmpty()) {
            return;
        }
        boolean acting = false;
        try {
            A value = spec.merged(parts).orElseThrow();
            acting = closesWithAction();
            outlet.emit(tx, new Closed<>(key, start, end, value), end - 1);
        } catch (RuntimeException thrown) {
            if (acting) {
                throw thrown;
            }
            // They are asked for again, since a merge may have changed them.
            tx.put(unsent, new Block(key, start, end), summaries.get());
            tx.schedule(closer, RESEND, RESEND, Schedule.now().standing());
        }
    }

    @Override
    public final void close(WindowTx tx, String input) {
        WindowSpec.Outlet<A> outlet = spec.outlet;
        if (!input.equals(RESEND) || outlet == null) {
            super.close(tx, input);
            return;
        }
        tx.forEach(unsent, (result, summaries) -> {
            A value = spec.merged(summaries).orElseThrow();
            outlet.emit(tx, new Closed<>(result.key(), result.first(), result.length(), value), result.length() - 1);
            tx.delete(unsent, result);
        });
    }
}
