package dev.weir.window;

import dev.weir.Index;
import dev.weir.Row;
import dev.weir.View;
import dev.weir.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The summaries of panes, and of aligned blocks of 4, 16, 64 and more of them. A tuple goes into one block of each size, and
 * any run of panes is covered by a few blocks of each size, so neither needs an inverse or a pass over the window.
 */
final class Panes<A> {
    private static final int FAN_OUT = 4;

    private final Summaries<A> blocks;
    private final Index<Block, A, Block> inOrder;
    private final long span;

    /** A block that is more than half of a window would cost each tuple more than it saves each closing. */
    private final long longest;

    Panes(Windowing<?, ?> owner, WindowSpec<?, A> spec) {
        span = spec.panes;
        longest = Math.max(1, span / 2);
        blocks = new Summaries<>(owner, spec.table(WindowTables.PANES), spec.aggregate);
        inOrder = blocks.table.orderedKeyIndex("in order", Block.class, block -> block);
        owner.indexes.add(inOrder);
    }

    /** Says whether the pane is new. */
    boolean add(WindowTx tx, String key, long pane, A summary, long tuples) {
        for (long length = FAN_OUT; length <= longest; length *= FAN_OUT) {
            blocks.add(tx, around(key, pane, length), summary, tuples);
        }
        return blocks.add(tx, new Block(key, pane, 1), summary, tuples);
    }

    /** Whether {@link #add} would succeed. The user's merge may throw, and an add that fails midway is not undone. */
    boolean canAdd(View view, String key, long pane, A summary) {
        for (long length = 1; length <= longest; length *= FAN_OUT) {
            Optional<A> before = view.get(blocks.table, around(key, pane, length));
            try {
                blocks.merge(before, summary);
            } catch (RuntimeException thrown) {
                return false;
            }
        }
        return true;
    }

    void subtract(WindowTx tx, String key, long pane, A summary) {
        for (long length = 1; length <= longest; length *= FAN_OUT) {
            blocks.subtract(tx, around(key, pane, length), summary);
        }
    }

    private static Block around(String key, long pane, long length) {
        return new Block(key, pane - Math.floorMod(pane, length), length);
    }

    /** The summaries that make up the window that ends before a pane, earliest first, in a list of the caller's own. */
    List<A> cover(View view, String key, long end) {
        List<A> cover = new ArrayList<>();
        long pane = end - span;
        while (pane < end) {
            long length = 1;
            while (length * FAN_OUT <= longest && pane % (length * FAN_OUT) == 0 && pane + length * FAN_OUT <= end) {
                length *= FAN_OUT;
            }
            view.get(blocks.table, new Block(key, pane, length)).ifPresent(cover::add);
            pane += length;
        }
        return cover;
    }

    /**
     * Drops the blocks that start before a pane, since no window that starts there or later could use them. Gives a pane at or
     * before the key's first remaining tuple, if it has any.
     */
    OptionalLong dropBefore(WindowTx tx, String key, long pane) {
        for (int most = 2; ; most *= FAN_OUT) {
            List<Row<Block, A>> oldest = tx.range(inOrder, Block.ofKey(key).limit(most));
            for (Row<Block, A> row : oldest) {
                if (row.key().first() >= pane) {
                    return OptionalLong.of(row.key().first());
                }
                blocks.remove(tx, row.key());
            }
            if (oldest.size() < most) {
                return OptionalLong.empty();
            }
        }
    }

    /** A key's panes that hold tuples, in order. */
    List<Window.Closed<A>> parts(View view, String key, Grid grid) {
        return view.range(inOrder, Block.ofKey(key)).stream()
                .filter(row -> row.key().length() == 1)
                .map(row -> new Window.Closed<>(
                        key,
                        grid.startOf(row.key().first()),
                        grid.startOf(row.key().first() + 1),
                        row.value()))
                .toList();
    }
}
