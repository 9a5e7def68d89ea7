package dev.weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.StoreLocation;
import dev.weir.topology.Entry;
import dev.weir.topology.FailedItem;
import dev.weir.topology.Item;
import dev.weir.topology.NodeInfo;
import dev.weir.topology.Platform;
import dev.weir.topology.Publication;
import dev.weir.topology.TopologyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeployedScriptsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void stateAndTimersOutliveARestart(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("tally.displ"), """
                init: (define count 0)
                work: (increment count (size (getNewItems "anything")))""");
        Files.writeString(directory.resolve("beat.js"), """
                k.state = { items: 0, beats: 0 };
                k.createOperator(() => k.state.items++);
                setInterval(() => { if (k.state.items > 1000) k.state.beats++; }, 20);""");
        Platform.Builder builder = Platform.builder().files(directory);
        try (Platform platform = builder.open(directory.resolve("store"))) {
            platform.deploy("""
                    {"id": "t", "nodes": [{"id": "tally", "script": "tally.displ", "inputs": ["in"]},
                                          {"id": "beat", "script": "beat.js", "inputs": ["in"]}]}""");
            publish(platform, 0, 1000);
        }
        try (Platform platform = builder.open(directory.resolve("store"))) {
            publish(platform, 1000, 2000);
            assertThat(platform.state("tally")).isEqualTo(Map.of("count", 2000L));
            assertThat(platform.state("beat")).containsEntry("items", 2000L);
            await().atMost(PATIENCE).until(() -> (Long) platform.state("beat").get("beats") > 1);
        }
    }

    @Test
    void aStoppedScriptUndoesItsWholeUnitAndRepeatsStopItsNode() {
        try (Platform platform = Platform.builder().open(StoreLocation.memory())) {
            String tally = "init: (define count 0) work: (increment count) (write (getNextItem))";
            String spin = "k.createOperator((item) => { k.state.last = item.n; while (item.n > 2); });";
            platform.add("t", node("tally", "displ", "in", Map.of("code", tally)));
            platform.add("t", node("spin", "javascript", "tally", Map.of("code", spin, "timeLimit", "150ms")));
            publish(platform, 0, 8);
            NodeInfo stopped = platform.node("spin");
            assertThat(stopped.activity()).isEqualTo(NodeInfo.Activity.STOPPED);
            assertThat(platform.failed("spin", 10))
                    .extracting(FailedItem::error)
                    .hasSize(5)
                    .allMatch(error -> error.contains("time limit"));
            assertThat(platform.state("spin")).isEqualTo(Map.of("last", 2L));
            assertThat(platform.state("tally")).isEqualTo(Map.of("count", 3L));

            assertThatThrownBy(() -> platform.add("u", node("bad", "displ", "in", Map.of("code", "init: (/ 1 0)"))))
                    .isInstanceOf(TopologyException.class)
                    .hasMessageContaining("line 1, column 7");
            assertThat(platform.topologies()).containsOnlyKeys("t");
        }
    }

    @Test
    void aHeavyScriptRunsOnSeveralWorkersAndKeepsTheOrder() {
        String code = """
                const copy = Math.random();
                k.createOperator(({ n }) => {
                  for (const end = Date.now() + 10; Date.now() < end; );
                  k.send({ n, copy });
                });""";
        try (Platform platform = Platform.builder().open(StoreLocation.memory())) {
            Map<String, Object> heavy = node("slow", "javascript", "in", Map.of("code", code));
            heavy.putAll(Map.of("heavy", true, "workers", 3));
            platform.add("t", heavy);
            platform.listen("slow", "test");
            publish(platform, 0, 40);
            List<Item> sent =
                    platform.read("slow", 0, 100).stream().map(Entry::item).toList();
            assertThat(sent.stream().map(item -> item.get("n")).toList())
                    .isEqualTo(LongStream.range(0, 40).boxed().toList());
            assertThat(sent.stream().map(item -> item.get("copy")).distinct().count())
                    .isBetween(2L, 3L);
        }
    }

    private static Map<String, Object> node(String id, String language, String input, Map<String, Object> params) {
        return new HashMap<>(Map.of("id", id, "operator", language, "inputs", List.of(input), "params", params));
    }

    private static void publish(Platform platform, long from, long to) {
        List<Item> items = LongStream.range(from, to)
                .mapToObj(n -> Item.of(Instant.EPOCH, Map.of("n", n)))
                .toList();
        platform.publish(Publication.of("in", items)).join();
        assertThat(platform.awaitIdle(PATIENCE)).isTrue();
    }
}
