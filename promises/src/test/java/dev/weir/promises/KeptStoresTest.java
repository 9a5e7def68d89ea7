package dev.weir.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.ClosedStore;
import dev.weir.engine.Engine;
import dev.weir.engine.Output;
import dev.weir.engine.StoreLocation;
import dev.weir.testdb.Postgres;
import dev.weir.testdb.TestDatabase;
import dev.weir.topology.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each release stored opens whole, and its work finishes, also if the first processes to open it were killed. */
@ParameterizedClass
@ValueSource(strings = {"format-1/", "format-2/"})
class KeptStoresTest {
    @Parameter
    String format;

    @TempDir
    Path scratch;

    private void write(StoreLocation store) {
        KeptShop.write(store, scratch.resolve("written.jsonl"));
    }

    private void finish(Object place, boolean killed) throws Exception {
        if (killed) {
            KilledOpen.repeatedly("shop", place, scratch);
        }
        StoreLocation store = StoreLocation.parse(place.toString());
        try (ClosedStore closed = ClosedStore.open(store)) {
            assertThat(closed.verify().damage()).isEmpty();
        }
        KeptShop.finish(store, scratch.resolve("history.jsonl"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inDerby(boolean killed) throws Exception {
        finish(Kept.directory(format + "derby.zip", scratch, place -> write(StoreLocation.directory(place))), killed);
    }

    @Test
    void aReaderThatHasReadAllLosesNothingToTheHorizon() throws Exception {
        Path store = Kept.directory(format + "derby.zip", scratch, place -> write(StoreLocation.directory(place)));
        KeptShop.readAndAge(StoreLocation.directory(store), scratch.resolve("history.jsonl"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inABackupThatIsRestoredToFiles(boolean killed) throws Exception {
        Path place = scratch.resolve("files");
        ClosedStore.restore(backup(format + "shop.backup", this::write), StoreLocation.files(place));
        finish(place, killed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inPostgres(boolean killed) throws Exception {
        Postgres server = Postgres.shared();
        Path dump = Kept.file(format + "postgres.sql", file -> {
            TestDatabase written = server.newDatabase();
            write(StoreLocation.parse(written.url()));
            Files.writeString(file, server.dump(written));
        });

        finish(server.newDatabase().execute(Files.readString(dump)).url(), killed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inASecureServer(boolean killed) throws Exception {
        Path home = Kept.directory(format + "server.zip", scratch, KeptServer::write);
        if (killed) {
            KilledOpen.repeatedly("server", home, scratch);
        }
        KeptServer.finish(home);
    }

    private Path backup(String name, Consumer<StoreLocation> writing) throws Exception {
        return Kept.file(name, file -> {
            StoreLocation store = StoreLocation.directory(scratch.resolve("written"));
            writing.accept(store);
            try (ClosedStore closed = ClosedStore.open(store)) {
                closed.backup(file);
            }
        });
    }

    private StoreLocation restored(String name, Consumer<StoreLocation> writing) throws Exception {
        StoreLocation restored = StoreLocation.directory(scratch.resolve("restored"));
        ClosedStore.restore(backup(name, writing), restored);
        return restored;
    }

    @Test
    void anOpenTimeWindowCarriesOnAndNoClosedOneIsEmittedAgain() throws Exception {
        try (Engine engine = KeptWindows.engine(restored(format + "windows.backup", KeptWindows::writeEngine), 200)) {
            engine.submitAll(
                    KeptWindows.READINGS,
                    LongStream.of(20, 80, 190)
                            .mapToObj(KeptWindows.Reading::new)
                            .toList());

            await().untilAsserted(() -> assertThat(
                            engine.outputs(KeptWindows.SUMS, 0, 99).outputs())
                    .extracting(Output::value)
                    .containsOnlyOnce("tumbling 10", "sliding 10", "tumbling 150", "sliding 180", "sliding 150")
                    .allMatch(sum -> sum.matches(".* (10|150|180|190)")));
        }
    }

    @Test
    void theOpenWindowsOfATopologyCarryOn() throws Exception {
        try (Platform platform =
                KeptWindows.platform(restored(format + "window-nodes.backup", KeptWindows::writePlatform), 7200)) {
            BiFunction<String, String, List<Object>> read = (stream, field) -> platform.read(stream, 0, 99).stream()
                    .map(entry -> entry.item().get(field))
                    .toList();
            KeptWindows.publish(platform, 2, 13, 60);

            assertThat(read.apply("sorted", "n")).containsExactly(1L, 13L, 12L, 11L);
            assertThat(read.apply("sorted.late", "n")).containsExactly(2L);
            assertThat(read.apply("pairs", "items"))
                    .hasToString("[[{n=1}, {n=11}], [{n=12}, {n=2}], [{n=13}, {n=60}]]");
            assertThat(read.apply("sum", "sum").stream().distinct())
                    .containsExactly(1L, 12L, 26L, 39L, 38L, 36L, 25L, 13L);
            assertThat(read.apply("sum", "start")).hasSize(32).doesNotHaveDuplicates();
            await().untilAsserted(() -> assertThat(read.apply("live", "count")).containsExactly(1L));
        }
    }
}
