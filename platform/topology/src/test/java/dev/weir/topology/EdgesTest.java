package dev.weir.topology;

import static dev.weir.topology.Bench.field;
import static dev.weir.topology.Bench.numbers;
import static dev.weir.topology.Bench.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EdgesTest {
    private static Item item(String field, Object value) {
        return Item.of(Instant.EPOCH, Map.of(field, value));
    }

    @Test
    void aReaderThatGivesUpWaitingMissesNothing() {
        try (Bench bench = Bench.inMemory();
                StreamReader impatient = bench.platform.follow("s", 0)) {
            List<Entry> read = new ArrayList<>();
            for (int n = 1; n <= 20; n++) {
                CompletableFuture<List<Entry>> givenUp = impatient.next(9);
                givenUp.complete(List.of());
                read.addAll(givenUp.join());
                try (StreamReader patient = bench.platform.follow("s", n - 1)) {
                    CompletableFuture<List<Entry>> next = patient.next(9);
                    bench.publish("s", numbers(n, n));
                    next.join();
                }
                assertThat(impatient.position()).isEqualTo(n - 1);
                read.addAll(impatient.next(9).join());
            }

            assertThat(field(read, "n")).isEqualTo(range(1, 20));
        }
    }

    @Test
    void aBacklogOfLargeItemsStaysInTheLogAndKeepsItsOrderAcrossStreams() {
        CountDownLatch reachable = new CountDownLatch(1);
        List<Object> taken = new CopyOnWriteArrayList<>();
        ActuatorType held = Bench.actuator("held", (key, item) -> {
            reachable.await();
            return taken.add(item.get("n"));
        });
        try (Bench bench = Bench.inMemory(held)) {
            bench.deploy("{'id':'t','nodes':[{'id':'out','actuator':'held','inputs':['large','small']}]}");
            String text = "x".repeat(1_000_000);
            for (Item item : numbers(1, 22)) {
                boolean isSmall = item.number("n") % 9 == 0;
                bench.publish(isSmall ? "small" : "large", List.of(isSmall ? item : item.with("text", text)));
            }
            long admitted = bench.platform.engine().stats().unfinished();
            reachable.countDown();
            bench.settle();

            assertThat(admitted).isLessThan(20);
            assertThat(taken).isEqualTo(range(1, 22));
        }
    }

    @Test
    void numbersAreSpelledAlikeOnEveryJava() {
        assertThat(Item.of(Instant.EPOCH, Bench.object("{'x':[2e23,1e23,2e-3]}"))
                        .json())
                .isEqualTo("{\"x\":[2.0E23,1.0E23,0.002]}");
    }

    @Test
    void equalKeysKeepTheirOrderHoweverTheyAreSpelled() {
        CountDownLatch reachable = new CountDownLatch(1);
        List<Object> begun = new CopyOnWriteArrayList<>();
        ActuatorType held = Bench.actuator("held", (key, item) -> {
            begun.add(item.get("k"));
            reachable.await();
            return null;
        });
        try (Bench bench = Bench.inMemory(held)) {
            bench.deploy("{'id':'t','key':'k','nodes':[{'id':'out','actuator':'held','order':'key','inputs':['s']}]}");
            bench.publish("s", "{'k':2}", "{'k':2.0}", "{'k':3}");
            await().until(() -> begun.containsAll(List.of(2L, 3L)));
            List<Object> together = List.copyOf(begun);
            reachable.countDown();

            assertThat(together).containsExactlyInAnyOrder(2L, 3L);
        }
    }

    @Test
    void aNameThatCouldNotBeReadBackIsRefusedWhenTheItemIsMade() {
        String longest = "k".repeat(50_000);

        assertThatThrownBy(() -> item(longest + "k", 1)).hasMessageContaining("50,000 characters");
        assertThatThrownBy(() -> item("k", 1).with(longest + "k", 1)).hasMessageContaining("50,000 characters");
        assertThat(Bench.object(item(longest, 1).json())).containsOnlyKeys(longest);
    }

    @Test
    void halfOfASurrogatePairAndTheLongestNamesAreStored() {
        try (Bench bench = Bench.inMemory()) {
            String stream = "s".repeat(400);
            String label = "é".repeat(1000);
            Publication odd = Publication.of(stream, List.of(item("text", "a\ud800b")));
            bench.platform
                    .publish(odd.keyed(label).from(label, 1).sentAs(label))
                    .join();

            assertThat(bench.read(stream, "text")).containsExactly("a\ud800b");
        }
    }

    @Test
    void anOperatorThatFailsToCloseFailsNoChangeAndKeepsNoOtherOpen() {
        AtomicInteger closed = new AtomicInteger();
        Operator stubborn = new Operator() {
            @Override
            public void work(Step step, String input, Item item) {}

            @Override
            public void close() {
                closed.incrementAndGet();
                throw new IllegalStateException("It is stuck.");
            }
        };
        try (Bench bench = Bench.inMemory(Bench.operator("stubborn", stubborn))) {
            bench.deploy("{'id':'t','nodes':[{'id':'a','operator':'stubborn'},{'id':'b','operator':'stubborn'}]}");
            bench.platform.undeploy("t");

            assertThat(closed).hasValue(2);
        }
    }
}
