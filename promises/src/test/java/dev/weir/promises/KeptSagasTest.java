package dev.weir.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Composition;
import dev.weir.Index;
import dev.weir.Program;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Signal;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.core.common.EngineSettings;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.LocalFile;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.Outcome;
import dev.weir.engine.StoreLocation;
import dev.weir.host.embedded.EmbeddedHost;
import dev.weir.host.store.StoreOpener;
import dev.weir.saga.Saga;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A kept file store, with what format 1 could not hold: a table on disk, and sagas and their children that wait on disk. */
class KeptSagasTest {
    private static final Instant WRITTEN = Instant.parse("2027-01-04T00:00:00Z");
    private static final int ORDERS = 500;
    private static final long BUDGET = 4 << 20;
    private static final String LOCAL = "weir-store/tables";

    private static final Table<Integer, String> RESERVED =
            Table.of("reserved", Integer.class, String.class).onDisk();
    private static final Index<Integer, String, Integer> DESCENDING =
            RESERVED.orderedIndex("descending", Integer.class, (order, note) -> -order);
    private static final Table<Integer, Integer> PACKED = Table.of("packed", Integer.class, Integer.class);
    private static final Signal<Boolean> APPROVAL = Signal.of("approval", Boolean.class);
    private static final Program<Integer> PAY = Program.of("pay", Integer.class);

    // spotless:off
    private static final Saga<Integer, Integer> ORDER = Saga.of("order", Integer.class).keyedBy(String::valueOf)
            .transact("reserve", (tx, order) -> tx.put(RESERVED, order, note(order)))
                .undo((tx, order) -> tx.delete(RESERVED, order))
            .forEach("parcels", Integer.class, order -> List.of(order, order), parcel -> parcel
                    .sleep("wrap", Duration.ofHours(1))
                    .transact("pack", (tx, order) -> tx.put(PACKED, order, tx.get(PACKED, order).orElse(0) + 1))
                        .undo((tx, order) -> tx.update(PACKED, order, parcels -> parcels - 1)))
            .await("approve", APPROVAL, Duration.ofDays(2), (order, approved) -> approved)
            .build();

    private static final Composition SHOP = Composition.builder("shop")
            .tables(RESERVED, PACKED)
            .indexes(DESCENDING)
            .include(ORDER)
            .program(PAY, p -> p.runs((tx, order) -> {}))
            .unit("pay", u -> u.programs(PAY))
            .build();
    // spotless:on

    @TempDir
    Path scratch;

    private static String note(int order) {
        return ("order " + order).repeat(100);
    }

    /** RocksDB is on the class path here, so MVStore has to be asked for. */
    private static Engine open(Path place, String localFile, Duration later) {
        Options options = Options.defaults().heapBudget(BUDGET).clock(Clock.fixed(WRITTEN.plus(later), ZoneOffset.UTC));
        if (localFile.equals("tables.rocksdb")) {
            return Engine.open(SHOP, StoreLocation.files(place), options);
        }
        return EmbeddedHost.start(
                stored -> SHOP,
                ((StoreOpener) StoreLocation.files(place))::open,
                new DiskMaps(new LocalFile(place.resolve(LOCAL), null, DiskMaps.cacheBytes(BUDGET)), BUDGET),
                (EngineSettings) options);
    }

    private static Outcome pay(Engine engine) {
        return engine.invoke(PAY, Batch.of(0).idempotencyKey("once")).outcome().join();
    }

    /** The even orders have their approval already, and the odd ones will never get it. */
    private static void write(Path place, String localFile) {
        try (Engine engine = open(place, localFile, Duration.ZERO)) {
            pay(engine);
            for (int order = 0; order < ORDERS; order++) {
                ORDER.start(engine, order);
                engine.awaitIdle();
                if (order % 2 == 0) {
                    ORDER.handle(engine, "" + order).signal(APPROVAL, true).join();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "format-2/files.zip, tables.mv, true",
        "format-2/files.zip, tables.mv, false",
        "format-2/files-rocksdb.zip, tables.rocksdb, true"
    })
    void everySagaFinishesWithOrWithoutTheLocalFile(String kept, String localFile, boolean keepsIt) throws Exception {
        Path place = Kept.directory(kept, scratch, fresh -> write(fresh, localFile));
        assertThat(place.resolve(LOCAL).resolve(localFile)).exists();
        if (!keepsIt) {
            Files.delete(place.resolve(LOCAL).resolve(localFile));
        }

        try (Engine engine = open(place, localFile, Duration.ofHours(2))) {
            assertThat(pay(engine).isRepeat()).isTrue();
            await().atMost(Duration.ofMinutes(1)).until(() -> engine.stats().unfinished() == ORDERS / 2);
        }
        try (Engine engine = open(place, localFile, Duration.ofDays(3))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> engine.stats().unfinished() == 0);

            List<Row<Integer, String>> reserved = engine.read(view -> view.range(DESCENDING, Range.all()));
            assertThat(reserved)
                    .isEqualTo(IntStream.iterate(ORDERS - 2, order -> order >= 0, order -> order - 2)
                            .mapToObj(order -> new Row<>(order, note(order)))
                            .toList());
            List<Row<Integer, Integer>> packed = engine.read(view -> view.scan(PACKED));
            assertThat(packed).hasSize(ORDERS).allMatch(row -> row.value() == (row.key() % 2 == 0 ? 2 : 0));
            assertThat(ORDER.handle(engine, "0").result()).contains(0);
            assertThat(ORDER.handle(engine, "1").state().orElseThrow().status()).contains(Status.ROLLED_BACK);
        }
    }
}
