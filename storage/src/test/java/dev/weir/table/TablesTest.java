package dev.weir.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Index;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.Type;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.disk.DiskMaps;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TablesTest {
    private static final Table<String, String> NOTES = Table.of("notes", String.class, String.class);
    private static final Index<String, String, Integer> LENGTH =
            NOTES.index("length", Integer.class, (key, note) -> note.length());

    private final Tables tables = new Tables();
    private final Rows<String, String> notes = tables.open(0, NOTES, List.of(LENGTH));

    @Test
    void aRowIsJournalledOnceAndAPassingOneNotAtAll() {
        notes.put("a", "first");
        notes.delete("a");
        notes.put("a", "z");
        notes.put("passing", "");
        notes.delete("passing");
        assertThat(changes(tables)).containsExactly(0, 6, 2, 'a', 2, 2, 'z', 0);
        assertThat(tables.hasChanges()).isFalse();
    }

    @Test
    void changingAListThatWasPutOrReadLeavesTheTableAlone() {
        Rows<String, List<Long>> lists =
                tables.open(1, Table.of("lists", String.class, Type.listOf(Long.class)), List.of());
        List<Long> list = new ArrayList<>(List.of(1L));
        lists.put("a", list);
        list.add(2L);
        lists.get("a").add(3L);
        assertThat(lists.get("a")).containsExactly(1L);
    }

    @Test
    void rowsOfAnUnopenedCodeAreInCheckpoints() {
        notes.put("a", "b");
        Tables unaware = loaded(changes(tables));
        ByteSink checkpoint = new ByteSink();
        unaware.beginCheckpoint();
        assertThat(unaware.writeCheckpoint(checkpoint, 100)).isTrue();
        assertThat(loaded(checkpoint.toByteArray()).open(0, NOTES, List.of()).get("a"))
                .isEqualTo("b");
    }

    @Test
    void drainedRowsAreJournalledAsRemovedAndMayBePutBack() {
        notes.put("a", "1");
        notes.put("b", "2");
        byte[] first = changes(tables);
        Tables migrating = loaded(first);
        List<String> drained = new ArrayList<>();
        migrating.drain(0, (key, value) -> drained.add(key.readString() + value.readString()));
        assertThat(drained).containsExactlyInAnyOrder("a1", "b2");
        assertThat(migrating.size(0)).isZero();
        migrating.open(0, NOTES, List.of(LENGTH)).put("a", "new");
        assertThat(loaded(first, changes(migrating)).open(0, NOTES, List.of()).scan())
                .containsExactly(new Row<>("a", "new"));
    }

    @Test
    void theLongestKeyAndValueAreKeptAndLongerOnesRefused() {
        String key = "k".repeat(Rows.MAX_KEY_BYTES - 3);
        String value = "v".repeat(Rows.MAX_VALUE_BYTES - 4);
        notes.put(key, value);
        assertThat(value.equals(
                        loaded(changes(tables)).open(0, NOTES, List.of()).get(key)))
                .isTrue();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.put(key + "k", ""))
                .withMessageContainingAll("notes", "64 KiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.put("", value + "v"))
                .withMessageContainingAll("notes", "16 MiB");
    }

    @Test
    void misuseNamesTheTableAndTheFix() {
        Index<String, String, String> undeclared = NOTES.index("text", String.class, (key, note) -> note);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.get(null))
                .withMessageContainingAll("notes", "null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.put("a", null))
                .withMessageContainingAll("notes", "delete");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.find(undeclared, ""))
                .withMessageContainingAll("notes", "indexes(");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> notes.first(LENGTH))
                .withMessageContainingAll("notes", "orderedIndex");
        assertThat(tables.hasChanges()).isFalse();
    }

    record Tags(Set<String> tags) {}

    @Test
    void keysAndIndexesThatCouldNotWorkAreRefusedEarly() {
        assertThatThrownBy(() -> tables.open(1, Table.of("tagged", Tags.class, Long.class), List.of()))
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("tagged", "set or a map");
        assertThatThrownBy(() -> Tables.check(NOTES.index("tags", Tags.class, (key, note) -> null), List.of()))
                .hasMessageContaining("set or a map");
        assertThatThrownBy(() -> Tables.check(NOTES.orderedIndex("age", Period.class, (key, note) -> null), List.of()))
                .hasMessageContaining("cannot sort by Period");
    }

    @Test
    void anIndexThatFailsOnAStoredRowNamesIt() {
        notes.put("odd", "one");
        Index<String, String, Integer> number =
                NOTES.index("number", Integer.class, (key, note) -> Integer.valueOf(note));
        assertThatThrownBy(() -> loaded(changes(tables)).open(0, NOTES, List.of(number)))
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("odd", "notes");
    }

    record Name(String text) implements Comparable<Name> {
        @Override
        public int compareTo(Name other) {
            return text.compareTo(other.text);
        }
    }

    @Test
    void aPutThatACompareToFailsChangesNothing() {
        Table<Integer, Name> names = Table.of("names", Integer.class, Name.class);
        Index<Integer, Name, Boolean> known = names.index("known", Boolean.class, (key, name) -> name.text() != null);
        Index<Integer, Name, Name> sorted = names.orderedIndex("sorted", Name.class, (key, name) -> name);
        Tables live = new Tables();
        Rows<Integer, Name> rows = live.open(0, names, List.of(known, sorted));
        live.begin();
        rows.put(1, new Name("a"));
        rows.put(2, new Name("b"));
        assertThatThrownBy(() -> rows.put(2, new Name(null))).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> rows.put(3, new Name(null))).isInstanceOf(NullPointerException.class);
        live.commit();

        List<Row<Integer, Name>> both = List.of(new Row<>(1, new Name("a")), new Row<>(2, new Name("b")));
        assertThat(rows.scan()).containsExactlyInAnyOrderElementsOf(both);
        assertThat(rows.find(known, true)).containsExactlyInAnyOrderElementsOf(both);
        assertThat(rows.find(sorted, new Name("b"))).containsExactly(both.get(1));
        assertThat(loaded(changes(live)).open(0, names, List.of(sorted)).scan())
                .containsExactlyInAnyOrderElementsOf(both);
    }

    @Test
    void aReplayedRowThatACompareToFailsClosesItsTable() {
        Table<Integer, Name> names = Table.of("names", Integer.class, Name.class);
        Tables leader = new Tables();
        Rows<Integer, Name> rows = leader.open(0, names, List.of());
        rows.put(1, new Name("a"));
        Tables follower = loaded(changes(leader));
        follower.open(0, names, List.of(names.orderedIndex("sorted", Name.class, (key, name) -> name)));
        rows.put(2, new Name(null));
        rows.put(3, new Name("c"));

        follower.load(new ByteSource(changes(leader)));

        assertThat(follower.isOpen(0)).isFalse();
        assertThat(follower.open(0, names, List.of()).scan()).containsExactlyInAnyOrderElementsOf(rows.scan());
    }

    @Test
    void aReplayedRowAtWhichAnIndexThrowsAnErrorClosesItsTable() {
        Tables follower = new Tables();
        follower.open(0, NOTES, List.of(NOTES.index("odd", Integer.class, (key, note) -> {
            throw new AssertionError();
        })));
        notes.put("a", "b");

        follower.load(new ByteSource(changes(tables)));

        assertThat(follower.isOpen(0)).isFalse();
    }

    @Test
    void aTableThatMayGoToDiskDoesNotMakeAnOpenReadALargeJournalWhole() {
        try (DiskMaps disk = DiskMaps.in(null, null, 32 << 20)) {
            Tables written = new Tables(disk);
            fill(written, 0, 36_000);
            fill(written, 1, 1_200);
            ByteSink notes = new ByteSink();
            written.describe(notes);

            assertThat(new Tables(disk).resume(new ByteSource(notes.toByteArray()), 1))
                    .isTrue();
        }
    }

    private static void fill(Tables tables, int code, int kilobytes) {
        Rows<String, String> rows = tables.open(code, NOTES.onDisk(), List.of());
        for (int row = 0; row < kilobytes; row++) {
            rows.put("key" + row, "x".repeat(1000));
        }
        do {
            changes(tables);
        } while (tables.isMisplaced());
    }

    @Test
    void aCheckpointMissesNoRowAfterAMassDelete() {
        for (int i = 0; i < 20_000; i++) {
            notes.put("key" + i, "");
        }
        changes(tables);
        ByteSink journal = new ByteSink();
        tables.beginCheckpoint();
        assertThat(tables.writeCheckpoint(journal, 20_000)).isFalse();
        for (int i = 0; i < 20_000; i++) {
            if (i % 10 != 0) {
                notes.delete("key" + i);
            }
        }
        tables.writeChanges(journal);
        assertThat(tables.writeCheckpoint(journal, Integer.MAX_VALUE)).isTrue();
        assertThat(loaded(journal.toByteArray()).size(0)).isEqualTo(2_000);
        assertThat(notes.find(LENGTH, 0)).hasSize(2_000);
    }

    private static byte[] changes(Tables tables) {
        ByteSink sink = new ByteSink();
        tables.writeChanges(sink);
        return sink.toByteArray();
    }

    private static Tables loaded(byte[]... pieces) {
        Tables tables = new Tables();
        for (byte[] piece : pieces) {
            tables.load(new ByteSource(piece));
        }
        return tables;
    }
}
