package dev.weir.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Index;
import dev.weir.Page;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.disk.DiskMap;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.Fetch;
import dev.weir.disk.Flush;
import dev.weir.disk.Mark;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table in a real file, beside the same table in memory. */
class DiskTablesTest {
    record Item(int group, String text) {}

    private static final int CODE = 3;
    private static final int GROUPS = 9;
    private static final Table<Long, Item> ITEMS =
            Table.of("items", Long.class, Item.class).onDisk();
    private static final Index<Long, Item, String> BY_TEXT =
            ITEMS.index("text", String.class, (key, item) -> item.text());
    private static final Index<Long, Item, Integer> BY_GROUP =
            ITEMS.orderedIndex("group", Integer.class, (key, item) -> item.group() == 0 ? null : item.group());
    private static final List<Index<Long, Item, ?>> INDEXES = List.of(BY_TEXT, BY_GROUP);

    @TempDir
    private Path directory;

    private final Tables model = new Tables();
    private final Rows<Long, Item> expected = model.open(CODE, ITEMS, INDEXES);
    private final List<byte[]> journal = new ArrayList<>();
    private final Deque<Flush> flushes = new ArrayDeque<>();
    private long budget = 20_000;
    private DiskMaps disk;
    private Tables tables;
    private Rows<Long, Item> rows;

    @AfterEach
    void close() {
        if (disk != null) {
            disk.close();
        }
    }

    /** Flushes that have not run are lost, as in a crash. */
    private void open(List<Index<Long, Item, ?>> indexes) {
        close();
        flushes.clear();
        disk = DiskMaps.in(directory, null, budget);
        tables = new Tables(disk);
        Mark mark = disk.recover();
        int from = 0;
        if (mark == null) {
            disk.clear();
        } else if (tables.resume(new ByteSource(mark.notes()), mark.position())) {
            from = (int) mark.position();
        }
        for (int i = from; i < journal.size(); i++) {
            tables.load(new ByteSource(journal.get(i)), i + 1L);
        }
        rows = tables.open(CODE, ITEMS, indexes);
    }

    private void seal() {
        ByteSink entry = new ByteSink();
        tables.writeChanges(entry);
        model.writeChanges(new ByteSink());
        journal.add(entry.toByteArray());
        if (disk.isFlushDue(false)) {
            ByteSink notes = new ByteSink();
            tables.describe(notes);
            flushes.add(disk.flush(journal.size(), DiskMaps.newToken(), notes.toByteArray()));
        }
    }

    private void fill(int count) {
        open(INDEXES);
        for (long key = 0; key < count; key++) {
            rows.put(key, new Item(1 + (int) (key % 5), "text " + key));
        }
        do {
            seal();
            flushes.forEach(Flush::run);
            flushes.clear();
        } while (tables.isMisplaced());
        assertThat(disk.fileBytes()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"1, 100, 40", "2, 30000, 600", "3, 400000, 3000"})
    void itAgreesWithATableInMemoryThroughRollbacksLateFlushesAndCrashes(long seed, long heap, int keys) {
        Random random = new Random(seed);
        budget = heap;
        open(INDEXES);
        boolean used = false;
        for (int round = 0; round < 60; round++) {
            long writes = random.nextLong();
            int deletes = round % 20 < 12 ? 2 : 9;
            Consumer<Tables> end = random.nextInt(4) == 0 ? Tables::rollback : Tables::commit;
            write(tables, rows, new Random(writes), keys, deletes, end);
            write(model, expected, new Random(writes), keys, deletes, end);
            assertAgrees(random);
            seal();
            while (!flushes.isEmpty() && random.nextInt(3) > 0) {
                flushes.remove().run();
            }
            used |= disk.fileBytes() > 0;
            if (random.nextInt(5) == 0) {
                open(INDEXES);
            }
            assertAgrees(random);
        }
        assertThat(used).isTrue();
    }

    private static void write(
            Tables all, Rows<Long, Item> table, Random random, int keys, int deletes, Consumer<Tables> end) {
        all.begin();
        for (int left = random.nextInt(keys / 3); left >= 0; left--) {
            long key = random.nextInt(keys) - keys / 2L;
            Row<Long, Item> first = table.first(BY_GROUP);
            if (random.nextInt(10) >= deletes) {
                table.put(key, new Item(random.nextInt(GROUPS), "t" + random.nextInt(20)));
            } else {
                table.delete(first != null && random.nextBoolean() ? first.key() : key);
            }
        }
        if (random.nextInt(4) == 0) {
            table.forEach(BY_GROUP, Range.from(2).below(5), (key, item) -> {
                table.put(key, new Item(item.group() + 1, item.text()));
                table.delete(key + 1);
            });
        }
        end.accept(all);
    }

    private void assertAgrees(Random random) {
        assertThat(rows.size()).isEqualTo(expected.size());
        assertThat(rows.bytes()).isEqualTo(expected.bytes());
        assertThat(sorted(rows.scan())).isEqualTo(sorted(expected.scan()));
        String text = "t" + random.nextInt(20);
        assertThat(sorted(rows.find(BY_TEXT, text))).isEqualTo(sorted(expected.find(BY_TEXT, text)));
        assertThat(rows.count(BY_TEXT, text)).isEqualTo(expected.count(BY_TEXT, text));
        assertThat(rows.first(BY_GROUP)).isEqualTo(expected.first(BY_GROUP));
        for (int i = 0; i < 4; i++) {
            int low = random.nextInt(GROUPS);
            Range<Integer> range = random.nextBoolean() ? Range.from(low) : Range.above(low);
            range = random.nextBoolean() ? range.through(random.nextInt(GROUPS)) : range.below(random.nextInt(GROUPS));
            range = (random.nextBoolean() ? range.descending() : range).limit(random.nextInt(1 << random.nextInt(11)));
            assertThat(rows.range(BY_GROUP, range)).isEqualTo(expected.range(BY_GROUP, range));
        }
        List<Row<Long, Item>> paged = new ArrayList<>();
        for (int from = 0; from >= 0; ) {
            Page<Long, Item> page = rows.page(from, 300);
            paged.addAll(page.rows());
            from = page.next().orElse(-1);
        }
        assertThat(paged).isEqualTo(rows.scan());
    }

    private static List<Row<Long, Item>> sorted(List<Row<Long, Item>> some) {
        return some.stream().sorted(Comparator.comparing(Row::key)).toList();
    }

    @ParameterizedTest
    @CsvSource({"1", "2"})
    void aMoveInSlicesOutlastsWritesLateFlushesAndCrashes(long seed) {
        Random random = new Random(seed);
        budget = 12 << 20;
        open(INDEXES);
        int crashesMidway = 0;
        while (tables.raw(CODE) instanceof MemoryTable) {
            for (int i = 0; i < 20; i++) {
                long key = random.nextInt(20_000);
                Item item =
                        new Item(random.nextInt(GROUPS), "t" + random.nextInt(20) + (i % 2 == 0 ? "" : "x".repeat(99)));
                List.of(rows, expected).forEach(table -> table.put(key, item));
                List.of(rows, expected).forEach(table -> table.delete(key + 1));
            }
            seal();
            while (!flushes.isEmpty() && random.nextBoolean()) {
                flushes.remove().run();
            }
            if (tables.raw(CODE) instanceof MemoryTable && disk.fileBytes() > 0 && crashesMidway < 3) {
                crashesMidway++;
                open(INDEXES);
                assertAgrees(random);
            }
        }
        assertThat(crashesMidway).isPositive();
        flushes.forEach(Flush::run);
        open(INDEXES);
        assertAgrees(random);
    }

    @Test
    void aMoveRestsWhileAFlushIsUnderWay() {
        budget = 8 << 20;
        open(INDEXES);
        for (long key = 0; flushes.isEmpty(); key++) {
            rows.put(key, new Item(1, "x".repeat(1000)));
            seal();
        }
        assertThat(tables.isMisplaced()).isFalse();
        flushes.remove().run();
        assertThat(tables.isMisplaced()).isTrue();
    }

    @Test
    void eachFinishedFlushIsFoundAfterACrash() {
        fill(2000);
        for (long key = 0; key < 10; key++) {
            open(INDEXES);
            assertThat(disk.recover().position()).isEqualTo(journal.size());
            rows.put(key, new Item(1, "x".repeat(5000)));
            seal();
            flushes.remove().run();
        }
    }

    @Test
    void newKeysStopCostingReadsAndOldOnesAreStillFound() {
        budget = 200_000;
        fill(2000);
        // Keys above all others would need no filter.
        rows.put(10_000L, new Item(1, "last"));
        for (int round = 0; round < 3; round++) {
            for (long key = 2000 + 1000L * round; key < 3000 + 1000L * round; key++) {
                rows.put(key, new Item(1, "new"));
            }
            seal();
            flushes.remove().run();
        }
        DiskMap map = ((DiskTable) tables.raw(CODE)).rows;
        long before = map.readsInVain();
        assertThat(LongStream.range(0, 10_000).filter(rows::contains)).hasSize(5000);
        assertThat(map.readsInVain() - before).isLessThan(250);
    }

    @Test
    void buildingManyIndexesLeavesNoMoreOnTheHeapThanBuildingOne() {
        budget = 2_400_000;
        fill(5000);
        List<Index<Long, Item, Long>> many = LongStream.range(0, 10)
                .mapToObj(i -> ITEMS.orderedIndex("third " + i, Long.class, (key, item) -> key % 3 == 0 ? key : null))
                .toList();
        open(List.copyOf(many));
        assertThat(tables.heapBytes(CODE)).isLessThanOrEqualTo(disk.bufferBytes);
        assertThat(many).allMatch(index -> rows.range(index, Range.all()).size() == 1667);
    }

    @Test
    void aFetchThatAWriteHasOvertakenIsNotBelieved() {
        fill(2000);
        open(INDEXES);
        AtomicLong nanos = new AtomicLong();
        disk.fetches.timeBy(() -> nanos.addAndGet(1_000_000));
        LongStream.range(1000, 1100).forEach(rows::get);
        rows.prefetch(new Object[] {500L}, 1);
        Fetch fetch = disk.fetches.take().get(0);
        fetch.run();
        rows.put(500L, new Item(1, "newer"));
        LongStream.range(1000, 1100).forEach(rows::get);
        disk.fetches.finish(fetch);
        assertThat(rows.get(500L)).isEqualTo(new Item(1, "newer"));
    }

    @Test
    void theHeapsEstimateCountsRoomForWritesThatHaveNotComeYet() {
        budget = 1_200_000;
        fill(20_000);
        long idle = tables.heapBytes();
        assertThat(idle).isGreaterThan(4 * disk.bufferBytes);
        long buffer = 0;
        for (long key = 0; buffer < disk.bufferBytes; key++) {
            buffer += 120 + rows.put(key % 100, new Item(1, "x".repeat(900)));
        }
        seal();
        assertThat(tables.heapBytes()).isLessThan(idle + disk.bufferBytes);
    }

    @Test
    void aSmallTableMakesNoFile() {
        budget = 100 << 20;
        open(INDEXES);
        rows.put(1L, new Item(1, "one"));
        seal();
        assertThat(flushes).isEmpty();
        assertThat(directory).isEmptyDirectory();
    }

    private static Index<Long, Item, Integer> shifted(long key, int by) {
        return ITEMS.orderedIndex(
                "group", Integer.class, (own, item) -> item.group() + (key < 0 || own == key ? by : 0));
    }

    @Test
    void anIndexWhoseFunctionHasChangedIsBuiltAnew() {
        fill(2000);
        Index<Long, Item, Integer> changed = shifted(-1, 100);
        open(List.of(changed));
        assertThat(rows.count(changed, 101)).isEqualTo(400);
        assertThat(rows.count(changed, 1)).isZero();
    }

    @Test
    void anIndexIsBuiltAnewIfACapturedValueMovesOneRowInTheMiddle() {
        fill(2000);
        Index<Long, Item, Integer> changed = shifted(1002, 100);
        open(List.of(changed));
        assertThat(rows.find(changed, 103)).extracting(Row::key).containsExactly(1002L);
        assertThat(rows.count(changed, 3)).isEqualTo(399);
    }

    @Test
    void anIndexThatStillFitsIsKeptAndOneWithAVersionIsNotReadWhole() {
        AtomicInteger calls = new AtomicInteger();
        Index<Long, Item, Integer> counted = ITEMS.orderedIndex("group", Integer.class, (key, item) -> {
            calls.incrementAndGet();
            return item.group();
        });
        fill(4000);
        open(List.of(counted));
        assertThat(calls.getAndSet(0)).isEqualTo(4000);
        keep(counted.versioned(1));
        calls.set(0);
        open(List.of(counted.versioned(1)));
        assertThat(calls.getAndSet(0)).isLessThan(2000);
        open(List.of(counted.versioned(2)));
        assertThat(calls).hasValue(4000);
    }

    private void keep(Index<Long, Item, ?> index) {
        open(List.of(index));
        seal();
        flushes.remove().run();
    }

    @Test
    void aRowThatBreaksThePromiseOfAVersionIsNeverReturnedAndNoCatchHidesIt() {
        fill(2000);
        keep(BY_GROUP.versioned(1));
        Index<Long, Item, Integer> changed = shifted(1002, 100).versioned(1);
        open(List.of(changed));
        tables.begin();
        assertThatThrownBy(() -> rows.find(changed, 3)).isInstanceOf(WeirException.class);
        assertThatThrownBy(tables::commit).hasMessageContaining("the next open rebuilds it");
        open(List.of(changed));
        assertThat(rows.find(changed, 103)).extracting(Row::key).containsExactly(1002L);
    }

    @Test
    void anErrorFromAnIndexThatWasKeptNamesTheRow() {
        fill(2000);
        Index<Long, Item, Integer> broken = ITEMS.orderedIndex("group", Integer.class, (key, item) -> {
            throw new AssertionError("not today");
        });
        assertThatThrownBy(() -> open(List.of(broken)))
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("\"items\"");
    }

    record Backwards(int number) implements Comparable<Backwards> {
        @Override
        public int compareTo(Backwards other) {
            return Integer.compare(other.number, number);
        }
    }

    @Test
    void anIndexThatTheDiskCannotSortIsRefusedUntilTheTableHasLeftIt() {
        budget = 400_000;
        fill(2000);
        Table<Long, Item> inMemory = Table.of("items", Long.class, Item.class);
        Index<Long, Item, Backwards> backwards =
                inMemory.orderedIndex("backwards", Backwards.class, (key, item) -> new Backwards(item.group()));
        assertThatThrownBy(() -> tables.open(CODE, inMemory, List.of(backwards)))
                .hasMessageContaining("after the upgrade that removes onDisk()");
        tables.open(CODE, inMemory, List.of());
        seal();
        flushes.clear();
        open(List.of());
        assertThat(tables.open(CODE, inMemory, List.of(backwards))
                        .first(backwards)
                        .value()
                        .group())
                .isEqualTo(5);
    }

    @Test
    void anInterruptDoesNotCloseTheFile() {
        fill(2000);
        open(List.of());
        Thread.currentThread().interrupt();
        try {
            assertThat(rows.scan()).hasSize(2000);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aDroppedTableTakesAFewBytesOfTheJournalAndADropCanBeUndone() {
        fill(2000);
        tables.begin();
        tables.drop(CODE);
        tables.rollback();
        assertThat(rows.count(BY_GROUP, 1)).isEqualTo(400);
        tables.drop(CODE);
        seal();
        assertThat(journal.get(journal.size() - 1)).hasSizeLessThan(10);
        open(INDEXES);
        assertThat(rows.size()).isZero();
    }

    @Test
    void aTableThatWouldNotFitTheHeapCannotLeaveTheDisk() {
        fill(2000);
        assertThatThrownBy(() -> tables.open(CODE, Table.of("items", Long.class, Item.class), List.of()))
                .hasMessageContaining("2000 rows would not fit");
    }
}
