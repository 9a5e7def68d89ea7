package dev.weir.window;

import dev.weir.View;
import java.util.List;
import java.util.Optional;

/** Windows that do not overlap. Each is one row for each key, and needs nothing else. */
final class TumblingWindow<T, A> extends SummarizingWindow<T, A> {
    private final Grid grid;
    private final Summaries<A> windows;

    TumblingWindow(WindowSpec<T, A> spec) {
        super(spec);
        grid = spec.grid;
        windows = new Summaries<>(this, spec.table(WindowTables.PANES), spec.aggregate);
        allowRetraction(spec.aggregate);
        closes(windows.table.orderedKeyIndex("due", Long.class, this::end), (tx, row) -> {
            Block block = row.key();
            emit(tx, block.key(), grid.startOf(block.first()), end(block), () -> List.of(row.value()));
            windows.remove(tx, block);
        });
    }

    private long end(Block block) {
        return grid.startOf(block.first() + 1);
    }

    private Block at(String key, long time) {
        return new Block(key, grid.paneAt(time), 1);
    }

    @Override
    boolean isLate(long time, long watermark) {
        return time < watermark && grid.startOf(grid.paneAt(time) + 1) <= watermark;
    }

    @Override
    long place(WindowTx tx, String key, long time, long watermark, A summary, long tuples) {
        Block block = at(key, time);
        windows.add(tx, block, summary, tuples);
        return block.first() + 1;
    }

    @Override
    void subtract(WindowTx tx, Placed place, A summary) {
        windows.subtract(tx, at(place.key(), place.position()), summary);
    }

    @Override
    public Optional<A> current(View view, String key) {
        return view.get(windows.table, at(key, view.now().toEpochMilli()));
    }
}
