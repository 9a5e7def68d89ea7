package dev.weir.window;

import dev.weir.Index;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.View;
import dev.weir.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Windows that are made of panes, and known by the pane before which they end. Each key has the next one that needs closing:
 * to emit it or, with no outlet, to drop a pane. A key with no tuple left in any open window has no rows.
 */
final class SlidingWindow<T, A> extends SummarizingWindow<T, A> {
    private final Grid grid;
    private final Panes<A> panes;
    private final Table<String, Long> closings;

    /**
     * Tuples that came too late for some of their windows, by key, first open window and pane. Backlog may have kept the
     * others from closing yet, so they join their pane only when those are gone. One that the aggregate cannot merge
     * there stays here until its last window has closed.
     */
    private final @Nullable Summaries<A> stragglers;

    private final @Nullable Index<Block, A, Block> stragglersInOrder;

    SlidingWindow(WindowSpec<T, A> spec) {
        super(spec);
        grid = spec.grid;
        closings = Table.of(spec.table(WindowTables.CLOSINGS), String.class, Long.class);
        tables.add(closings);
        panes = new Panes<>(this, spec);
        allowRetraction(spec.aggregate);
        if (!spec.perKey) {
            closes(
                    closings.orderedIndex("due", Long.class, (key, end) -> grid.startOf(end)),
                    (tx, row) -> close(tx, row.key(), row.value()));
        }
        if (clock == Clock.STREAM && spec.outlet != null) {
            stragglers = new Summaries<>(this, spec.table(WindowTables.STRAGGLERS), spec.aggregate);
            stragglersInOrder = stragglers.table.orderedKeyIndex("in order", Block.class, block -> block);
            indexes.add(stragglersInOrder);
        } else {
            stragglers = null;
            stragglersInOrder = null;
        }
    }

    @Override
    boolean isLate(long time, long watermark) {
        return time < watermark && grid.startOf(grid.paneAt(time) + spec.panes) <= watermark;
    }

    @Override
    long place(WindowTx tx, String key, long time, long watermark, A summary, long tuples) {
        long pane = grid.paneAt(time);
        long firstEnd = time < watermark ? grid.paneAt(watermark) + 1 : pane + 1;
        if (stragglers != null && firstEnd > pane + 1) {
            stragglers.add(tx, new Block(key, firstEnd, pane), summary, tuples);
        } else if (!panes.add(tx, key, pane, summary, tuples)) {
            return firstEnd;
        }
        long next = nextClosing(pane, firstEnd);
        if (next < tx.get(closings, key).orElse(Long.MAX_VALUE)) {
            tx.put(closings, key, next);
        }
        return firstEnd;
    }

    /** The first window from an open one on that must be closed for a pane's sake. */
    private long nextClosing(long pane, long open) {
        return Math.max(open, pane + (spec.outlet == null ? spec.panes : 1));
    }

    @Override
    void subtract(WindowTx tx, Placed place, A summary) {
        long pane = grid.paneAt(place.position());
        Block straggler = new Block(place.key(), place.firstEnd(), pane);
        if (!place.fits(spec)) {
            // A resized window takes a pane over as a straggler, if some of that pane's windows have closed.
            straggler = stragglersOf(tx, place.key()).stream()
                    .map(Row::key)
                    .filter(block -> block.length() == pane)
                    .findFirst()
                    .orElse(straggler);
        }
        if (stragglers == null || !stragglers.subtract(tx, straggler, summary)) {
            panes.subtract(tx, place.key(), pane, summary);
        }
    }

    private List<Row<Block, A>> stragglersOf(View view, String key) {
        return stragglersInOrder == null || view.count(stragglersInOrder.table()) == 0
                ? List.of()
                : view.range(stragglersInOrder, Block.ofKey(key));
    }

    @Override
    public Optional<A> current(View view, String key) {
        return spec.merged(cover(view, key, grid.paneAt(view.now().toEpochMilli()) + 1));
    }

    private List<A> cover(View view, String key, long end) {
        List<A> cover = panes.cover(view, key, end);
        for (Row<Block, A> row : stragglersOf(view, key)) {
            if (row.key().first() <= end && end <= row.key().length() + spec.panes) {
                cover.add(row.value());
            }
        }
        return cover;
    }

    @Override
    long nextEnd(View view, String key) {
        return view.get(closings, key).map(grid::startOf).orElse(Long.MAX_VALUE);
    }

    @Override
    void closeNext(WindowTx tx, String key) {
        close(tx, key, tx.get(closings, key).orElseThrow());
    }

    private void close(WindowTx tx, String key, long end) {
        List<Block> apart = new ArrayList<>();
        for (Row<Block, A> row : stragglersOf(tx, key)) {
            if (row.key().first() <= end && panes.canAdd(tx, key, row.key().length(), row.value())) {
                long tuples = Objects.requireNonNull(stragglers).remove(tx, row.key());
                panes.add(tx, key, row.key().length(), row.value(), tuples);
            } else {
                apart.add(row.key());
            }
        }
        emit(tx, key, grid.startOf(end - spec.panes), grid.startOf(end), () -> cover(tx, key, end));
        long next = Long.MAX_VALUE;
        for (Block straggler : apart) {
            if (straggler.length() + spec.panes <= end) {
                Objects.requireNonNull(stragglers).remove(tx, straggler);
            } else {
                next = Math.min(next, Math.max(straggler.first(), end + 1));
            }
        }
        OptionalLong first = panes.dropBefore(tx, key, end + 1 - spec.panes);
        next = first.isPresent() ? Math.min(next, nextClosing(first.getAsLong(), end + 1)) : next;
        if (next == Long.MAX_VALUE) {
            tx.delete(closings, key);
        } else {
            tx.put(closings, key, next);
        }
    }

    @Override
    List<Window.Closed<A>> parts(View view, String key) {
        return panes.parts(view, key, grid);
    }
}
