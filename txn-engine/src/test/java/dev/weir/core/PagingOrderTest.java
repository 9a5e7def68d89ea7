package dev.weir.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Composition;
import dev.weir.Ordering;
import dev.weir.Program;
import dev.weir.Signal;
import dev.weir.Source;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.composite.Ticket;
import dev.weir.core.journal.Journal;
import dev.weir.core.routing.Router;
import dev.weir.disk.DiskMaps;
import dev.weir.engine.Outcome;
import dev.weir.graph.Graph;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Steps a core by hand, to see which waiting composites leave the heap. */
class PagingOrderTest {
    private static final Source<Integer> ORDERS = Source.of("orders", Integer.class);
    private static final Program<Integer> ASK = Program.of("ask", Integer.class);
    private static final Program<Integer> SHIP = Program.of("ship", Integer.class);
    private static final Signal<Boolean> PAID = Signal.of("paid", Boolean.class);
    private static final Composition SHOP = Composition.builder("shop").stream(ORDERS, ASK)
            .program(
                    ASK,
                    p -> p.stands()
                            .awaits(PAID, SHIP)
                            .runs((tx, order) -> tx.await(PAID, "" + order, Duration.ofDays(1), SHIP, order)))
            .program(SHIP, p -> p.stands().runs((tx, order) -> {}))
            .unit("ask", u -> u.programs(ASK))
            .unit("ship", u -> u.programs(SHIP).order(Ordering.NONE))
            .build();

    private final List<Integer> pagedOut = new ArrayList<>();

    private void submit(Core core, int order) {
        core.execute(new Command.Submit(core.checker().batches(ORDERS, List.of(order), null, false), new Ticket() {
            @Override
            public void accepted(long id) {}

            @Override
            public void ended(Outcome outcome) {}

            @Override
            public boolean whenUnheeded(Runnable action) {
                return pagedOut.add(order);
            }
        }));
    }

    @Test
    void ofThoseThatBeginToWaitInOneSegmentTheOlderGoFirst() {
        try (DiskMaps disk = DiskMaps.in(null, null, 3 << 20)) {
            Core core = new Core((Graph) SHOP, new EngineSettings(), new Journal(0, disk), Router.NONE, "", 0, 0);
            IntStream.range(0, 10).forEach(order -> submit(core, order));
            core.seal();
            IntStream.range(10, 500).forEach(order -> submit(core, order));
            core.run(1000);
            core.seal();
            assertThat(pagedOut).hasSizeBetween(10, 499).startsWith(0).isSorted();
        }
    }
}
