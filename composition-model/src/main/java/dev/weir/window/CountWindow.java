package dev.weir.window;

import dev.weir.Row;
import dev.weir.Table;
import dev.weir.Type;
import dev.weir.View;
import dev.weir.Window;
import dev.weir.Window.Closed;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A window by count. A tuple that fills a window closes it. */
public final class CountWindow<T, A> extends Windowing<T, A> implements KeyedProgress<A> {
    private final WindowSpec<T, A> spec;
    private final long slide;
    private final Panes<A> panes;
    private final Table<String, Long> counts;

    public CountWindow(WindowSpec<T, A> spec) {
        super(spec.name, spec.stands);
        this.spec = spec;
        slide = spec.grid.startOf(1);
        counts = Table.of(spec.table(WindowTables.COUNTS), String.class, Long.class);
        tables.add(counts);
        panes = new Panes<>(this, spec);
        allowRetraction(spec.aggregate);
        if (spec.outlet != null && spec.outlet.stream() != null) {
            outlets.add(spec.outlet.stream());
        }
    }

    @Override
    public boolean add(WindowTx tx, String key, T tuple, boolean undoable) {
        long before = tx.get(counts, key).orElse(0L);
        long end = before / slide + 1;
        if (before % slide == 0) {
            panes.dropBefore(tx, key, end - spec.panes);
        }
        A summary = spec.aggregate.single().apply(tuple);
        panes.add(tx, key, end - 1, summary, 1);
        if (undoable) {
            remember(tx, Placed.in(spec, key, before, end), summary);
        }
        tx.put(counts, key, before + 1);
        if (spec.outlet != null && (before + 1) % slide == 0 && end >= spec.panes) {
            A value = spec.merged(panes.cover(tx, key, end)).orElseThrow();
            spec.outlet.emit(tx, new Closed<>(key, (end - spec.panes) * slide, end * slide, value), WindowTx.UNTIMED);
        }
        return true;
    }

    @Override
    public Optional<A> current(View view, String key) {
        return view.get(counts, key).flatMap(count -> spec.merged(panes.cover(view, key, (count - 1) / slide + 1)));
    }

    @Override
    boolean mayHold(WindowTx tx, Placed place) {
        return place.fits(spec) || place.until() >= tx.get(counts, place.key()).orElse(0L);
    }

    @Override
    void subtract(WindowTx tx, Placed place, A summary) {
        panes.subtract(tx, place.key(), place.position() / slide, summary);
    }

    @Override
    public @Nullable Type<A> takesOver(long earlierSlide, boolean byCount) {
        return byCount && slide % earlierSlide == 0 ? spec.aggregate.type() : null;
    }

    @Override
    public void takeOver(WindowTx tx, String key, long position, long progress, A summary) {
        tx.put(counts, key, progress);
        panes.add(tx, key, position / slide, summary, 0);
    }

    @Override
    public void closeAll(WindowTx tx) {
        for (Row<String, Long> row : inKeyOrder(tx, counts)) {
            long end = (row.value() - 1) / slide + 1;
            Optional<A> value = spec.merged(panes.cover(tx, row.key(), end));
            if (spec.outlet != null && value.isPresent() && (row.value() % slide != 0 || end < spec.panes)) {
                long start = Math.max(0, end - spec.panes) * slide;
                spec.outlet.emit(tx, new Closed<>(row.key(), start, row.value(), value.get()), WindowTx.UNTIMED);
            }
            panes.dropBefore(tx, row.key(), Long.MAX_VALUE);
            tx.delete(counts, row.key());
        }
    }

    @Override
    public List<Window.Open<A>> open(View view) {
        return inKeyOrder(view, counts).stream()
                .map(row -> new Window.Open<>(row.key(), row.value(), false, panes.parts(view, row.key(), spec.grid)))
                .toList();
    }

    @Override
    public void restore(WindowTx tx, Window.Open<A> open) {
        tx.put(counts, open.key(), open.progress());
        open.parts().forEach(part -> panes.add(tx, open.key(), part.start() / slide, part.value(), 0));
    }
}
