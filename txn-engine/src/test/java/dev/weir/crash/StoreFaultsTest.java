package dev.weir.crash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Source;
import dev.weir.Table;
import dev.weir.WeirException;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.OverBudgetException;
import dev.weir.engine.Position;
import dev.weir.engine.StoreLocation;
import dev.weir.testdb.Postgres;
import dev.weir.testdb.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each fault gives a clear error and no wrong result, and once it is mended the store opens whole. */
class StoreFaultsTest {
    private static final Table<Long, String> NOTES = Table.of("notes", Long.class, String.class);
    private static final Source<String> TEXTS = Source.of("texts", String.class);
    private static final Program<String> KEEP = Program.of("keep", String.class);
    private static final Composition DIARY = Composition.builder("diary").tables(NOTES).stream(TEXTS, KEEP)
            .program(KEEP, p -> p.runs((tx, text) -> tx.put(NOTES, tx.count(NOTES) + 1L, text)))
            .build();

    private static final String MARK = "the second note";
    private static final List<String> THREE = List.of("first", MARK, "third");

    @TempDir
    Path directory;

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskStopsTheEngineAndLosesNothing() throws Exception {
        assumeTrue(
                succeeds("mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", directory.toString()),
                "This user may not mount a small file system.");
        try {
            StoreLocation store = StoreLocation.directory(directory);
            Path filler = directory.resolve("filler");
            String text = ".".repeat(100_000);
            AtomicLong acknowledged = new AtomicLong();
            Engine engine = open(store);
            write(engine, 1, text);
            try (OutputStream out = Files.newOutputStream(filler)) {
                out.write(new byte[(int) directory.toFile().getUsableSpace()]);
            }
            assertThatThrownBy(() -> {
                        try (engine) {
                            for (long position = 2; position < 1_000; position++) {
                                write(engine, position, text);
                                acknowledged.set(position);
                            }
                        }
                    })
                    .isNotInstanceOf(OverBudgetException.class)
                    .hasMessageContaining("disk");
            Files.delete(filler);
            try (Engine mended = open(store)) {
                long position = mended.positions().get("writer").number();
                assertThat(position).isGreaterThanOrEqualTo(acknowledged.get());
                write(mended, position + 1, text);
                assertThat(notes(mended)).hasSize((int) position + 1).containsOnly(text);
            }
        } finally {
            succeeds("umount", "--lazy", directory.toString());
        }
    }

    @Test
    void derbyRefusesANewerFormatAndAFlippedBit() throws IOException {
        StoreLocation store = StoreLocation.directory(directory);
        writeThree(store);
        assertNewerFormatIsRefused(store, TestDatabase.derby(directory.resolve("weir-store/derby")));
        Path tables = directory.resolve("weir-store/derby/seg0");
        flipBit(tables, 0);
        assertRefused(store, "is damaged");
        flipBit(tables, 1);
        assertWhole(store);
    }

    @Test
    void postgresRefusesANewerFormatAndAFlippedBit() throws IOException {
        Postgres server = Postgres.shared();
        TestDatabase database = server.newSchema();
        StoreLocation store = StoreLocation.postgres(database.source());
        writeThree(store);
        assertNewerFormatIsRefused(store, database);
        Path table = server.files()
                .resolve("base/" + database.number("SELECT oid FROM pg_database WHERE datname = current_database()"))
                .resolve(String.valueOf(database.number("SELECT pg_relation_filenode('weir_state_1')")));
        whileStopped(database, () -> flipBit(table, 0));
        assertRefused(store, "is damaged");
        whileStopped(database, () -> flipBit(table, 1));
        assertWhole(store);
    }

    @Test
    void aStoppedPostgresStopsTheEngineAndAStandbyTakesOverWhenItIsBack() throws Exception {
        Postgres server = Postgres.shared();
        TestDatabase database = server.newSchema();
        StoreLocation store = StoreLocation.parse(database.url() + "&options=-c%20synchronous_commit=off");
        Engine engine = open(store);
        CompletableFuture<Engine> standby = CompletableFuture.supplyAsync(
                () -> open(StoreLocation.parse(database.url() + "&ApplicationName=standby")
                        .standby()),
                task -> new Thread(task).start());
        String waiting =
                "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'standby' AND query = 'COMMIT'";
        await().atMost(Duration.ofMinutes(1)).until(() -> database.number(waiting) > 0);
        writeThree(engine);
        server.crash();
        try {
            assertThatThrownBy(() -> write(engine, 4, "never stored")).hasMessageContaining("does not answer");
            assertThatThrownBy(() -> notes(engine)).hasMessageContaining("does not answer");
            assertThatThrownBy(engine::close).hasMessageContaining("does not answer");
            assertRefused(store, "does not answer");
        } finally {
            server.start();
        }
        try (Engine successor = standby.get(1, TimeUnit.MINUTES)) {
            assertThat(notes(successor)).isEqualTo(THREE);
        }
    }

    @Test
    void anEngineThatWasTakenOverAnswersNoRead() {
        TestDatabase database = Postgres.shared().newSchema();
        StoreLocation store = StoreLocation.parse(database.url());
        Engine old = open(store);
        writeThree(old);
        // As a successor would, and at once: no heartbeat can have brought the news.
        database.execute("UPDATE weir_facts SET amount = amount + 1 WHERE name = 'epoch'");
        assertThatThrownBy(() -> notes(old)).hasMessageContaining("taken over");
        assertThatThrownBy(old::close).hasMessageContaining("taken over");
        assertWhole(store);
    }

    private static void assertNewerFormatIsRefused(StoreLocation store, TestDatabase database) {
        database.execute("UPDATE weir_facts SET amount = amount + 1 WHERE name = 'format'")
                .close();
        assertRefused(store, "open it with a newer version");
        database.execute("UPDATE weir_facts SET amount = amount - 1 WHERE name = 'format'")
                .close();
        assertWhole(store);
    }

    private static void assertRefused(StoreLocation store, String cause) {
        assertThatThrownBy(() -> open(store))
                .isInstanceOf(WeirException.class)
                .hasMessageStartingWith("The store in " + store)
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("\n", "password");
    }

    private static void assertWhole(StoreLocation store) {
        try (Engine engine = open(store)) {
            assertThat(notes(engine)).isEqualTo(THREE);
        }
    }

    private static Engine open(StoreLocation store) {
        // With no room kept free, a commit meets the full disk before the budget does.
        return Engine.open(DIARY, store, Options.defaults().diskBudget(Long.MAX_VALUE, 0));
    }

    private static void writeThree(StoreLocation store) {
        try (Engine engine = open(store)) {
            writeThree(engine);
        }
    }

    private static void writeThree(Engine engine) {
        for (int i = 0; i < THREE.size(); i++) {
            write(engine, i + 1, THREE.get(i));
        }
    }

    private static void write(Engine engine, long position, String text) {
        engine.submit(TEXTS, Batch.of(text).position(new Position("writer", position)))
                .outcome()
                .join();
    }

    private static List<String> notes(Engine engine) {
        return engine.read(view -> Stream.iterate(1L, key -> key + 1)
                .limit(view.count(NOTES))
                .map(key -> view.get(NOTES, key).orElseThrow())
                .toList());
    }

    private interface Edit {
        void make() throws IOException;
    }

    private static void whileStopped(TestDatabase database, Edit edit) throws IOException {
        database.execute("CHECKPOINT");
        Postgres.shared().crash();
        try {
            edit.make();
        } finally {
            Postgres.shared().start();
        }
    }

    /** Flips a bit of the mark's first letter, which is now off by {@code flipped}. */
    private static void flipBit(Path below, int flipped) throws IOException {
        String text = (char) (MARK.charAt(0) ^ flipped) + MARK.substring(1);
        int flips = 0;
        try (Stream<Path> files = Files.walk(below)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                int found = new String(bytes, ISO_8859_1).indexOf(text);
                if (found >= 0) {
                    bytes[found] ^= 1;
                    Files.write(file, bytes);
                    flips++;
                }
            }
        }
        assertThat(flips).isPositive();
    }

    private static boolean succeeds(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor() == 0;
    }
}
