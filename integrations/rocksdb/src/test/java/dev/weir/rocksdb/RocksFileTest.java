package dev.weir.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Composition;
import dev.weir.Index;
import dev.weir.Program;
import dev.weir.Range;
import dev.weir.Table;
import dev.weir.disk.DiskMap;
import dev.weir.disk.LocalFile;
import dev.weir.disk.SortedFile;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.StoreLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksFileTest {
    private static final Table<Integer, String> NOTES =
            Table.of("notes", Integer.class, String.class).onDisk();
    private static final Index<Integer, String, Integer> BY_KEY =
            NOTES.orderedIndex("key", Integer.class, (key, text) -> key);
    private static final Program<Integer> WRITE = Program.of("write", Integer.class);
    private static final Composition COMPOSITION = Composition.builder("notes")
            .tables(NOTES)
            .indexes(BY_KEY)
            .program(
                    WRITE,
                    p -> p.runs((tx, hundred) -> IntStream.range(100 * hundred, 100 * hundred + 100)
                            .forEach(key -> tx.put(NOTES, key, key + "x".repeat(400)))))
            .build();

    @TempDir
    private Path directory;

    private Engine open(Path store) {
        return Engine.open(
                COMPOSITION,
                StoreLocation.files(directory.resolve(store)),
                Options.defaults().heapBudget(3 << 20).tableDirectory(directory.resolve("tables")));
    }

    private static void assertHolds(Engine engine) {
        assertThat(engine.<List<Integer>>read(view -> List.of(
                        view.count(NOTES),
                        view.range(BY_KEY, Range.<Integer>all().descending().limit(1))
                                .get(0)
                                .key(),
                        view.get(NOTES, 17).orElseThrow().length())))
                .containsExactly(5000, 4999, 402);
    }

    @Test
    void anEngineFindsItKeepsItToItselfAndRebuildsItWhenItIsDamaged() throws IOException {
        try (Engine engine = open(Path.of("first"))) {
            IntStream.range(0, 50)
                    .forEach(hundred -> engine.invoke(WRITE, hundred).outcome().join());
        }
        try (Engine engine = open(Path.of("first"))) {
            assertThatThrownBy(() -> open(Path.of("second"))).hasMessageContaining("another engine is using it");
            assertHolds(engine);
        }
        try (Stream<Path> files = Files.list(directory.resolve("tables/tables.rocksdb"))) {
            for (Path file : files.toList()) {
                Files.writeString(file, "damage");
            }
        }
        try (Engine engine = open(Path.of("first"))) {
            assertHolds(engine);
        }
    }

    @Test
    void itAgreesWithASortedMapAndLosesWhatWasNotCommitted() {
        Random random = new Random(1);
        TreeMap<Integer, Integer> expected = new TreeMap<>();
        try (SortedFile file = new LocalFile(new RocksFiles(), directory, 1)) {
            assertThat(file.exists()).isFalse();
            for (int write = 0; write < 500; write++) {
                int key = random.nextInt(100);
                Integer value = random.nextInt(3) == 0 ? null : random.nextInt(100);
                expected.compute(key, (same, any) -> value);
                IntStream.of(1, 2, 3).forEach(map -> file.put(map, bytes(key), value == null ? null : bytes(value)));
            }
            file.drop(1);
            file.commit();
            file.drop(2);
        }
        try (SortedFile file = new LocalFile(new RocksFiles(), directory, 1)) {
            assertThat(file.maps()).containsExactlyInAnyOrder(2, 3);
            assertThat(file.read(1, DiskMap.start(), DiskMap.end(), false, 1)).isEmpty();
            for (int from = 0; from < 100; from++) {
                assertThat(file.get(2, bytes(from)))
                        .isEqualTo(expected.containsKey(from) ? bytes(expected.get(from)) : null);
                boolean descending = from % 2 == 0;
                var within = expected.subMap(from, true, from + 9, false);
                assertThat(file.read(2, bytes(from), bytes(from + 9), descending, 4))
                        .extracting(pair -> (int) pair.key()[0])
                        .isEqualTo((descending ? within.descendingKeySet() : within.keySet())
                                .stream().limit(4).toList());
            }
        }
    }

    private static byte[] bytes(int number) {
        return new byte[] {(byte) number};
    }
}
