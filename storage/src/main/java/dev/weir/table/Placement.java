package dev.weir.table;

import dev.weir.codec.ByteSource;
import dev.weir.disk.DiskMaps;
import dev.weir.table.undo.UndoLog;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which tables are on disk, and moves them. Each process decides by its own heap, whether it writes the journal or
 * replays it. One table at a time goes to disk, over many segments. A table comes back at once.
 */
final class Placement {
    /**
     * A flush takes a copy of the tables in memory if they are small, so that an open reads only what came after. The limit grows
     * with a flush's own size.
     */
    private static final int ALWAYS_COPIED_BYTES = 1 << 20;

    private static final int MOST_COPIED_BYTES = 8 << 20;
    private static final int COPIED_PART_OF_BUFFER = 3;

    /** To read the whole journal is slow once the disk holds so many times what may stay in memory. */
    private static final int LARGE_FACTOR = 8;

    /** Transactions wait for a slice. So it is small, and so are the segment's changes, which it outpaces. */
    private static final int SLICE_BYTES = 64 << 10;

    final DiskMaps disk;

    /** The open tables that may go to disk, or are there. */
    private final Map<Integer, MovableRows<?, ?>> movable = new TreeMap<>();

    /** The codes that may go to disk by the journal's word. A replay has nothing else to go by, nor has a closed table. */
    private final Set<Integer> flagged = new TreeSet<>();

    private final Tables tables;
    private final UndoLog undo;
    private @Nullable TableMove move;

    /** A table has been declared since the last seal, and nothing has shown yet that this needs no seal of its own. */
    private boolean mayNeedSeal;

    private boolean flagsMayBeStale;

    Placement(Tables tables, DiskMaps disk, UndoLog undo) {
        this.tables = tables;
        this.disk = disk;
        this.undo = undo;
    }

    /** Null for a table that is closed, or is to stay in memory. */
    void declare(int code, @Nullable MovableRows<?, ?> rows) {
        MovableRows<?, ?> earlier = movable.get(code);
        movable.compute(code, (same, any) -> rows);
        mayNeedSeal = true;
        flagsMayBeStale = true;
        undo.onRollback(() -> declare(code, earlier));
    }

    boolean needsSeal() {
        mayNeedSeal = mayNeedSeal
                && (mustShed(movable.keySet())
                        || movable.values().stream().anyMatch(rows -> !rows.table.isOnDisk())
                        || Arrays.stream(tables.codes).anyMatch(this::isMisflagged));
        return mayNeedSeal || (move != null && !disk.isFlushing());
    }

    /** What the head of a table's runs says. */
    boolean mayGo(int code) {
        StoredTable table = tables.raw(code);
        return table instanceof DiskTable || (table.isOpen() ? movable.containsKey(code) : flagged.contains(code));
    }

    /** Whether a replay would place a table by a flag that no longer holds. The first rows of an empty one bring its flag. */
    private boolean isMisflagged(int code) {
        return flagged.contains(code) ? !mayGo(code) : mayGo(code) && tables.size(code) > 0;
    }

    /** Whether the core should seal before it writes more. */
    boolean isFull() {
        return disk.isFull() || (move != null && tables.changedBytes() >= SLICE_BYTES);
    }

    /** Hears of the rows of each run that a table has written or replayed. */
    void changed(StoredTable table, byte[] bytes, int from, int to) {
        if (move != null && from < to) {
            move.follow(table, new ByteSource(bytes, from, to - from));
        }
    }

    /** Notes what the head of a run says, before a replay of its rows. */
    void flag(int code, boolean mayBeOnDisk) {
        if (mayBeOnDisk) {
            flagged.add(code);
        } else if (flagged.remove(code) && tables.raw(code) instanceof DiskTable) {
            bringBack(code);
        }
    }

    void afterLoad() {
        shed(flagged, 0);
        disk.writeIfLarge();
    }

    /** Tells of each code whose flag the journal has yet to get. */
    void afterChanges(int sliceBytes, IntConsumer misflagged) {
        mayNeedSeal = false;
        for (MovableRows<?, ?> rows : List.copyOf(movable.values())) {
            if (tables.raw(rows.code) instanceof DiskTable table && (!rows.table.isOnDisk() || isSmall(table))) {
                bringBack(rows.code);
            }
            if (!rows.table.isOnDisk()) {
                movable.remove(rows.code);
            }
        }
        for (int i = 0; flagsMayBeStale && i < tables.codes.length; i++) {
            int code = tables.codes[i];
            if (isMisflagged(code)) {
                misflagged.accept(code);
            }
            flag(code, mayGo(code));
        }
        flagsMayBeStale = false;
        shed(movable.keySet(), sliceBytes);
    }

    private boolean isSmall(DiskTable table) {
        return table.bytesInMemory() < disk.inMemoryBytes / 16
                && heapBytes(movable.keySet()) < disk.inMemoryBytes / 4
                && !crowdOutCopy(movable.keySet(), 2 * table.liveBytes());
    }

    private void bringBack(int code) {
        TableMove back = new TableMove(code, tables.raw(code), new MemoryTable(undo));
        back.advance(Long.MAX_VALUE);
        finish(back);
    }

    /** Goes on with the move that is under way, or begins that of the largest of these tables if they must make room. */
    private void shed(Collection<Integer> codes, int sliceBytes) {
        if (move != null && !(codes.contains(move.code) && tables.raw(move.code) == move.from)) {
            move.to.dismiss();
            move = null;
        }
        while (move != null || mustShed(codes)) {
            if (move == null) {
                int largest = Collections.max(codes, Comparator.comparingLong(this::heapBytes));
                move = new TableMove(largest, tables.raw(largest), new DiskTable(disk, undo));
            }
            move.indexAs(move.from.isOpen() ? movable.get(move.code) : null);
            if (!move.advance(slice(move, Math.max(SLICE_BYTES, sliceBytes)))) {
                return;
            }
            finish(move);
            move = null;
            disk.flushSoon();
        }
    }

    /**
     * A full heap has no room for both a table and the buffers of its copy, and a pause is better than to refuse input. But once
     * a flush has had part of the copy, the rest too must wait on the heap for flushes. Commits wait if those fall behind, so while
     * one is under way, the copy only outpaces the changes.
     */
    private long slice(TableMove out, int usual) {
        if (allInMemory() > disk.heapBudget / 2 && out.to instanceof DiskTable copy && !copy.rows.isMarked()) {
            return Long.MAX_VALUE;
        }
        return disk.isFlushing() ? 0 : Math.min(usual, disk.bufferBytes / 4);
    }

    private void finish(TableMove whole) {
        MovableRows<?, ?> rows = movable.get(whole.code);
        if (rows != null && whole.from.isOpen()) {
            rows.movedTo(whole.to);
        }
        tables.moved(whole.code, whole.to);
    }

    private boolean mustShed(Collection<Integer> codes) {
        return (heapBytes(codes) > disk.inMemoryBytes && spareBytes() <= 0) || crowdOutCopy(codes, 0);
    }

    /** What the tables leave of a large heap's room. Once one is on disk there is none, so that opens stay quick. */
    long spareBytes() {
        return Arrays.stream(tables.all).anyMatch(DiskTable.class::isInstance) ? 0 : disk.roomBytes - allInMemory();
    }

    private long allInMemory() {
        long bytes = 0;
        for (StoredTable table : tables.all) {
            bytes += table instanceof MemoryTable ? table.heapBytes() : 0;
        }
        return bytes;
    }

    private long heapBytes(Collection<Integer> codes) {
        long bytes = 0;
        for (int code : codes) {
            bytes += heapBytes(code);
        }
        return bytes;
    }

    private long heapBytes(int code) {
        return tables.raw(code) instanceof MemoryTable table && table.size() > 0 ? table.heapBytes() : 0;
    }

    /**
     * Of the caches and buffers, and of the copy that is being made. A table on its way out is soon gone, and should have no input
     * refused, so what tables may always take is taken off for it.
     */
    long heapBytes() {
        return disk.heapBytes()
                + (move == null ? 0 : move.to.heapBytes() - Math.min(move.from.heapBytes(), disk.inMemoryBytes));
    }

    /** The most that a flush copies of the tables in memory. */
    long copiedBytes() {
        return Math.max(ALWAYS_COPIED_BYTES, Math.min(MOST_COPIED_BYTES, disk.bufferBytes / COPIED_PART_OF_BUFFER));
    }

    /** Whether, in a large store, those of these tables that are in memory and so many more bytes take over half of a flush's copy. */
    private boolean crowdOutCopy(Collection<Integer> codes, long more) {
        long onDisk = 0;
        long staying = more;
        for (int code : codes) {
            StoredTable table = tables.raw(code);
            onDisk += table instanceof DiskTable ? table.liveBytes() : 0;
            staying += table instanceof DiskTable ? 0 : table.liveBytes();
        }
        return onDisk > LARGE_FACTOR * disk.inMemoryBytes && staying > copiedBytes() / 2;
    }
}
