package dev.weir.window;

import dev.weir.Aggregate;
import dev.weir.Source;
import dev.weir.Tx;
import dev.weir.Window.Closed;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A window as declared. A field is written only while a copy is being made. */
public final class WindowSpec<T, A> {
    public enum Kind {
        COUNT,
        TIME,
        SESSIONS
    }

    /** Where closed windows go. */
    public sealed interface Outlet<A> {
        void emit(WindowTx tx, Closed<A> closed, long time);

        @Nullable
        Source<?> stream();
    }

    public record Emission<A, R>(Source<R> stream, Function<Closed<A>, R> batch) implements Outlet<A> {
        @Override
        public void emit(WindowTx tx, Closed<A> closed, long time) {
            tx.emit(stream, batch.apply(closed), time);
        }
    }

    public record Action<A>(BiConsumer<Tx, Closed<A>> code) implements Outlet<A> {
        @Override
        public void emit(WindowTx tx, Closed<A> closed, long time) {
            code.accept(tx, closed);
        }

        @Override
        public @Nullable Source<?> stream() {
            return null;
        }
    }

    public final String name;
    public final Kind kind;
    public final Aggregate<T, A> aggregate;

    /** How many panes a window spans. */
    final long panes;

    /** For sessions, a fixed one whose slide is the gap. */
    final Grid grid;

    /** In milliseconds, if it goes by event time. */
    public @Nullable Long grace;

    public @Nullable Outlet<A> outlet;
    public @Nullable Source<T> late;
    public boolean perKey;
    public @Nullable Function<T, Instant> time;
    public @Nullable LongSupplier earliestToCome;
    public Predicate<T> isLive = tuple -> true;
    public boolean stands;

    public WindowSpec(String name, Kind kind, long panes, Grid grid, Aggregate<T, A> aggregate) {
        this.name = name;
        this.kind = kind;
        this.panes = panes;
        this.grid = grid;
        this.aggregate = aggregate;
    }

    public WindowSpec<T, A> with(Consumer<WindowSpec<T, A>> change) {
        WindowSpec<T, A> copy = new WindowSpec<>(name, kind, panes, grid, aggregate);
        copy.grace = grace;
        copy.outlet = outlet;
        copy.late = late;
        copy.perKey = perKey;
        copy.time = time;
        copy.earliestToCome = earliestToCome;
        copy.isLive = isLive;
        copy.stands = stands;
        change.accept(copy);
        return copy;
    }

    /** The summary of these, the earliest of which comes first. */
    Optional<A> merged(List<A> summaries) {
        if (summaries.isEmpty()) {
            return Optional.empty();
        }
        A merged = summaries.get(0);
        for (int i = 1; i < summaries.size(); i++) {
            merged = aggregate.merge().apply(merged, summaries.get(i));
        }
        return Optional.of(merged);
    }

    /** Rows cut in another way would be misread, so the cut is part of their table's name. */
    String table(String part) {
        String cut = panes + "x" + grid.startOf(1);
        if (grid instanceof Grid.Calendar calendar) {
            cut = calendar.unit() + " in " + calendar.zone();
        } else if (kind == Kind.SESSIONS) {
            cut = "sessions";
        } else if (!perKey) {
            return name + " " + cut + " " + part;
        }
        return WindowTables.name(name, perKey ? cut + " for each key" : cut, part);
    }
}
