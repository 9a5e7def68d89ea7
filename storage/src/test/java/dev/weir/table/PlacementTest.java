package dev.weir.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Index;
import dev.weir.Range;
import dev.weir.Table;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.disk.DiskMaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When tables go to disk, and how. */
class PlacementTest {
    private static final long SMALL_HEAP = 4 << 20;
    private static final long LARGE_HEAP = 4L << 30;
    private static final Table<Integer, String> NOTES =
            Table.of("notes", Integer.class, String.class).onDisk();

    private final AtomicInteger indexed = new AtomicInteger();
    private final Index<Integer, String, Integer> length = NOTES.orderedIndex("length", Integer.class, (key, note) -> {
        indexed.incrementAndGet();
        return note.length();
    });
    private final List<DiskMaps> disks = new ArrayList<>();
    private final List<byte[]> journal = new ArrayList<>();
    private final Map<Integer, String> expected = new TreeMap<>();
    private final Random random = new Random(1);

    @AfterEach
    void close() {
        disks.forEach(DiskMaps::close);
    }

    private Tables tables(long budget) {
        DiskMaps disk = DiskMaps.in(null, null, budget);
        disks.add(disk);
        return new Tables(disk);
    }

    private void seal(Tables tables) {
        ByteSink entry = new ByteSink();
        tables.writeChanges(entry);
        journal.add(entry.toByteArray());
    }

    private static boolean isOnDisk(Tables tables, int code) {
        return tables.raw(code) instanceof DiskTable;
    }

    /** Adds some rows, and changes and deletes a few. */
    private void write(Rows<Integer, String> rows) {
        for (int i = 0; i < 20; i++) {
            int key = i < 16 ? journal.size() * 16 + i : random.nextInt(16 * journal.size() + 1);
            if (i < 18) {
                expected.put(key, "x".repeat(random.nextInt(40)));
                rows.put(key, expected.get(key));
            } else {
                expected.remove(key);
                rows.delete(key);
            }
        }
    }

    private void assertWhole(Rows<Integer, String> rows) {
        Map<Integer, String> found = new TreeMap<>();
        rows.range(length, Range.all()).forEach(row -> found.put(row.key(), row.value()));
        assertThat(found).isEqualTo(expected);
        assertThat(rows.size()).isEqualTo(expected.size());
    }

    private Rows<Integer, String> writeUntilItMoves(Tables tables) {
        Rows<Integer, String> rows = tables.open(0, NOTES, List.of(length));
        while (!tables.isMisplaced() && !isOnDisk(tables, 0)) {
            write(rows);
            indexed.set(0);
            seal(tables);
        }
        assertThat(isOnDisk(tables, 0)).isFalse();
        return rows;
    }

    @Test
    void aTableMovesInSlicesWithItsIndexesWhileItIsWritten() {
        Tables tables = tables(4 * SMALL_HEAP);
        Rows<Integer, String> rows = writeUntilItMoves(tables);
        while (tables.isMisplaced()) {
            write(rows);
            indexed.set(0);
            seal(tables);
            assertThat(indexed.get()).isLessThan(expected.size() / 4);
        }
        assertThat(isOnDisk(tables, 0)).isTrue();
        assertWhole(rows);
    }

    @Test
    void aTableThatIsDroppedOnItsWayLeavesNothingBehind() {
        Tables tables = tables(4 * SMALL_HEAP);
        writeUntilItMoves(tables);
        tables.drop(0);
        seal(tables);
        assertThat(tables.isMisplaced()).isFalse();
        assertThat(tables.open(0, NOTES, List.of(length)).scan()).isEmpty();
    }

    @Test
    void aTableThatGainsAnIndexOnItsWayArrivesWithIt() {
        Tables tables = tables(4 * SMALL_HEAP);
        writeUntilItMoves(tables);
        Index<Integer, String, Boolean> empty = NOTES.index("empty", Boolean.class, (key, note) -> note.isEmpty());
        Rows<Integer, String> rows = tables.open(0, NOTES, List.of(length, empty));
        while (tables.isMisplaced()) {
            write(rows);
            seal(tables);
        }
        assertWhole(rows);
        assertThat(rows.count(empty, true))
                .isEqualTo(expected.values().stream().filter(String::isEmpty).count());
    }

    @Test
    void aFollowerMovesATableByItsOwnHeapAndKeepsItOpen() {
        Tables leader = tables(LARGE_HEAP);
        Tables follower = tables(SMALL_HEAP);
        Rows<Integer, String> written = leader.open(0, NOTES, List.of(length));
        Rows<Integer, String> followed = follower.open(0, NOTES, List.of(length));
        for (int segment = 0; segment < 800; segment++) {
            write(written);
            seal(leader);
            follower.load(new ByteSource(journal.get(segment)));
        }
        assertThat(isOnDisk(leader, 0)).isFalse();
        assertThat(isOnDisk(follower, 0)).isTrue();
        assertWhole(followed);
    }

    /** A table that is too large for a small heap to keep, and small enough for it to hold. */
    private Tables writtenInALargeHeap() {
        Tables writer = tables(LARGE_HEAP);
        Rows<Integer, String> rows = writer.open(0, NOTES, List.of());
        for (int key = 0; key < 100; key++) {
            rows.put(key, "x".repeat(10_000));
            seal(writer);
        }
        return writer;
    }

    private Tables replayedInASmallHeap() {
        Tables reader = tables(SMALL_HEAP);
        journal.forEach(entry -> reader.load(new ByteSource(entry)));
        return reader;
    }

    @Test
    void aReplayHearsThatATableMustStayInMemoryThoughNoRowHasChanged() {
        Tables writer = writtenInALargeHeap();
        assertThat(isOnDisk(replayedInASmallHeap(), 0)).isTrue();
        writer.open(0, Table.of("notes", Integer.class, String.class), List.of());
        assertThat(writer.isMisplaced()).isTrue();
        seal(writer);
        assertThat(isOnDisk(replayedInASmallHeap(), 0)).isFalse();
    }

    @Test
    void aTableThatTheWriterHasClosedMayStillGoToDisk() {
        Tables writer = writtenInALargeHeap();
        writer.close(0);
        seal(writer);
        ByteSink checkpoint = new ByteSink();
        writer.beginCheckpoint();
        writer.writeCheckpoint(checkpoint, Integer.MAX_VALUE);
        journal.add(checkpoint.toByteArray());
        assertThat(isOnDisk(replayedInASmallHeap(), 0)).isTrue();
    }

    @Test
    void aTableThatFillsTheHeapMovesAtOnce() {
        Tables tables = tables(SMALL_HEAP);
        Rows<Integer, String> rows = tables.open(0, Table.of("notes", Integer.class, String.class), List.of());
        for (int key = 0; key < 300; key++) {
            rows.put(key, "x".repeat(10_000));
        }
        seal(tables);
        tables.open(0, NOTES, List.of());
        seal(tables);
        assertThat(isOnDisk(tables, 0)).isTrue();
    }

    @Test
    void aLargeHeapKeepsWhatFitsAndASmallOneCanStillReplayThat() {
        Tables writer = tables(LARGE_HEAP);
        Rows<Integer, String> still = writer.open(0, NOTES, List.of());
        Rows<Integer, String> growing = writer.open(1, NOTES, List.of());
        for (int key = 0; key < 1500; key++) {
            (key < 6 ? still : growing).put(key, "x".repeat(100_000));
            seal(writer);
        }
        assertThat(writer.heapBytes()).isGreaterThan(disks.get(0).inMemoryBytes);
        assertThat(disks.get(0).hasFile()).isFalse();

        Tables reader = tables(SMALL_HEAP);
        for (byte[] entry : journal.subList(0, 100)) {
            reader.load(new ByteSource(entry));
            assertThat(reader.heapBytes()).isLessThan(SMALL_HEAP);
        }
        assertThat(reader.size(0) + reader.size(1)).isEqualTo(100);
    }
}
