package dev.weir.window;

import dev.weir.Aggregate;
import dev.weir.Index;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.Tx;
import dev.weir.Type;
import dev.weir.View;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The summaries of panes, and of aligned blocks of 4, 16, 64 and more of them. A tuple goes into one block of each size,
 * and any run of panes is covered by a few blocks of each size, so neither needs an inverse or a pass over the window.
 */
final class Panes<A> {
    private static final int FAN_OUT = 4;

    record Block(String key, long first, long length) {}

    final Table<Block, A> table;
    final Index<Block, A, Block> inOrder;
    private final long span;
    private final Aggregate<?, A> aggregate;

    Panes(String name, long span, Aggregate<?, A> aggregate) {
        this.span = span;
        this.aggregate = aggregate;
        table = Table.of(name, Type.of(Block.class), aggregate.type());
        inOrder = table.orderedIndex("in order", Block.class, (block, summary) -> block);
    }

    void add(Tx tx, String key, long pane, A summary) {
        for (long length = 1; length <= span; length *= FAN_OUT) {
            Block block = new Block(key, pane - Math.floorMod(pane, length), length);
            tx.put(table, block, merge(tx.get(table, block), summary));
        }
    }

    Optional<A> merge(View view, String key, long from, long to) {
        Optional<A> merged = Optional.empty();
        long pane = from;
        while (pane < to) {
            long length = 1;
            while (pane % (length * FAN_OUT) == 0 && pane + length * FAN_OUT <= to) {
                length *= FAN_OUT;
            }
            Optional<A> block = view.get(table, new Block(key, pane, length));
            if (block.isPresent()) {
                merged = Optional.of(merge(merged, block.get()));
            }
            pane += length;
        }
        return merged;
    }

    private A merge(Optional<A> earlier, A later) {
        return earlier.isPresent() ? aggregate.merge().apply(earlier.get(), later) : later;
    }

    /** Drops the blocks that start before a pane. No window that starts there or later could use them. */
    void dropBefore(Tx tx, String key, long pane) {
        for (Row<Block, A> row : tx.range(inOrder, all(key).below(new Block(key, pane, 0)))) {
            tx.delete(table, row.key());
        }
    }

    /** A pane at or before a key's first tuple, if it has any. */
    OptionalLong first(View view, String key) {
        return view.range(inOrder, all(key).limit(1)).stream()
                .mapToLong(row -> row.key().first())
                .findFirst();
    }

    private static Range<Block> all(String key) {
        return Range.from(new Block(key, Long.MIN_VALUE, 0)).below(new Block(key, Long.MAX_VALUE, 0));
    }
}
