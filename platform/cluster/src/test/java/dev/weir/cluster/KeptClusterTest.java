package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.weir.Composition;
import dev.weir.Ordering;
import dev.weir.Program;
import dev.weir.Refusal;
import dev.weir.Schedule;
import dev.weir.Source;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.Tx;
import dev.weir.checker.Checker;
import dev.weir.engine.Batch;
import dev.weir.engine.Options;
import dev.weir.engine.Position;
import dev.weir.engine.Submission;
import dev.weir.store.Log;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes over what a cluster of each release left in Kafka: the changelogs of two partitions, and the records that
 * it had yet to read. The file must never change. "ada" and "tea" live in different partitions.
 */
@ParameterizedClass
@ValueSource(strings = {"format-1", "format-2"})
class KeptClusterTest {
    @Parameter
    String format;

    record Order(String buyer, String item, int quantity) {}

    private static final Table<String, Integer> COUNTS = Depot.COUNTS;
    private static final Table<String, String> NOTES = Table.of("notes", String.class, String.class);
    private static final Source<Order> ORDERS = Source.of("orders", Order.class).keyedBy(Order::buyer);
    private static final Source<Order> SALES = Source.of("sales", Order.class).keyedBy(Order::item);
    private static final Program<Order> RESERVE = Program.of("reserve", Order.class);
    private static final Program<Order> DECIDE = Program.of("decide", Order.class);
    private static final Program<Order> SELL = Program.of("sell", Order.class);
    private static final Program<String> NOTE = Program.of("note", String.class);
    private static final Program<String> RING = Program.of("ring", String.class);

    /** More than one record of a changelog holds. */
    private static final String LONG_NOTE = "long ".repeat(150_000);

    // spotless:off
    private static final Composition SHOP = Composition.builder("shop")
            .tables(COUNTS, NOTES)
            .stream(ORDERS, RESERVE)
            .stream(SALES, SELL)
            .program(RESERVE, p -> p.awaits(Depot.PING, DECIDE)
                    .runs((tx, order) -> {
                        count(tx, order.buyer(), order.quantity());
                        tx.await(Depot.PING, order.item() + "/" + order.quantity(), Duration.ofDays(7), DECIDE, order);
                    })
                    .compensatedBy((tx, order) -> count(tx, order.buyer(), -order.quantity())))
            .program(DECIDE, p -> p.emits(SALES).stands().runs((tx, order) -> {
                if (!tx.received(Depot.PING).orElse("no").equals("yes")) {
                    throw new Refusal("not approved");
                }
                tx.emit(SALES, order);
            }))
            .program(SELL, p -> p.stands().runs((tx, order) -> count(tx, order.item(), order.quantity())))
            .program(NOTE, p -> p.schedules(RING).stands().runs((tx, note) -> {
                tx.put(NOTES, "ada", note);
                tx.schedule(RING, "tea/bell", "tea/bell", Schedule.after(Duration.ofDays(1)));
            }))
            .program(RING, p -> p.stands().runs((tx, key) -> count(tx, key, 1)))
            .unit("main", u -> u.programs(RESERVE, SELL, NOTE, RING).order(Ordering.KEY))
            .unit("decide", u -> u.programs(DECIDE).order(Ordering.NONE))
            .build();
    // spotless:on

    private static final int DAY = 86_400;
    private static final long FIRST_ORDER = 3;

    private final Mesh mesh = new Mesh(SHOP, 2, Options.defaults());

    private static void count(Tx tx, String key, int more) {
        tx.put(COUNTS, key, tx.get(COUNTS, key).orElse(0) + more);
    }

    /** Each order's quantity has a digit of its own, so a count tells which orders stand. */
    private static Batch<Order> order(int quantity) {
        return Batch.of(new Order("ada", "tea", quantity)).position(new Position("till", quantity));
    }

    private static List<String> leaveInMidway() {
        try (Mesh first = new Mesh(SHOP, 2, Options.defaults().maxWaiting(3))) {
            first.submit(ORDERS, order(1));
            first.signal("tea/1", "yes");
            // These fill the journal until a checkpoint trims it.
            while (first.nodes[0].trimmed(Log.STATE) + first.nodes[1].trimmed(Log.STATE) == 0) {
                first.invoke(NOTE, Batch.of(LONG_NOTE + "before").key("ada"));
                first.invoke(NOTE, Batch.of(LONG_NOTE).key("ada"));
                first.settle();
            }
            // Three sagas wait, and the fourth order is put by at the cap.
            for (int quantity = 10; quantity <= 10_000; quantity *= 10) {
                first.submit(ORDERS, order(quantity));
                first.settle();
            }
            // One order and one signal are yet to be read.
            first.submit(ORDERS, order(100_000));
            first.signal("tea/10", "yes");
            return first.records();
        }
    }

    @BeforeEach
    void takeOver() throws IOException {
        Path kept = Path.of("../../promises/stores", format, "cluster.txt.gz");
        if (Boolean.getBoolean("promise") && Files.notExists(kept)) {
            byte[] text = String.join("\n", leaveInMidway()).getBytes(UTF_8);
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(kept))) {
                out.write(text);
            }
        }
        try (BufferedReader in =
                new BufferedReader(new InputStreamReader(new GZIPInputStream(Files.newInputStream(kept)), UTF_8))) {
            mesh.restore(in.lines().toList());
        }
    }

    @AfterEach
    void close() {
        mesh.close();
    }

    @Test
    void theRowsAreThereAndEachKeyInItsPartition() {
        assertThat(mesh.nodes[0].counts()).containsOnly(entry("ada", 1_111));
        assertThat(mesh.nodes[1].counts()).containsOnly(entry("tea", 1));
        assertThat(mesh.nodes[0].read(view -> view.get(NOTES, "ada")).filter(LONG_NOTE::equals))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sagasTimersAndUnreadInputAllFinishOnce(boolean killed, @TempDir Path directory) throws IOException {
        if (killed) {
            // One partition has committed its conversion, and the other has not.
            mesh.nodes[0].work();
            mesh.nodes[0].commit();
            mesh.nodes[1].work();
            Stream.of(mesh.nodes).forEach(Mesh.Node::crash);
        }
        mesh.submit(ORDERS, order(1_000));
        mesh.settle();
        assertThat(mesh.counts()).isEqualTo(Map.of("ada", 111_111, "tea", 11));

        mesh.signal("tea/100", "no");
        mesh.signal("tea/10000", "yes");
        mesh.signal("tea/100000", "yes");
        mesh.pass(DAY);
        mesh.settle();
        assertThat(mesh.counts()).isEqualTo(Map.of("ada", 111_011, "tea", 110_011, "tea/bell", 1));

        mesh.pass(7 * DAY);
        mesh.settle();
        assertThat(mesh.counts()).isEqualTo(Map.of("ada", 110_011, "tea", 110_011, "tea/bell", 1));
        for (Mesh.Node node : mesh.nodes) {
            assertThat(Checker.check(node.history(directory), Checker.Option.FINISHED)
                            .violations())
                    .isEmpty();
        }
    }

    @Test
    void anOrderThatHadEndedCanStillBeRolledBack() {
        Submission rollback = mesh.rollback(FIRST_ORDER);
        mesh.settle();

        assertThat(rollback.outcome().getNow(null).status()).isEqualTo(Status.ROLLED_BACK);
        assertThat(mesh.counts()).containsEntry("ada", 111_110);
    }
}
