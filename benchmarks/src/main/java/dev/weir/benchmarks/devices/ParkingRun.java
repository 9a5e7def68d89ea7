package dev.weir.benchmarks.devices;

import dev.weir.benchmarks.harness.Figures;
import dev.weir.topology.Item;
import dev.weir.topology.Json;
import dev.weir.topology.Platform;
import dev.weir.topology.Publication;
import dev.weir.topology.TopologyException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** Parking events through a deep graph. Argument: how many. */
public final class ParkingRun {
    static final String RATE = "events a second";
    private static final int CORE_LAYERS = 8;
    private static final int LAYERS = 15;
    private static final int TALLIES = 35;
    private static final int SPOTS = 2_000;
    private static final int TOGETHER = 1_000;
    private static final int RETRY_MILLIS = 5;

    private ParkingRun() {}

    public static void main(String[] args) throws InterruptedException {
        int events = Integer.parseInt(args[0]);
        try (Platform platform = Platform.builder().open(Path.of("parking"))) {
            platform.deploy(topology());
            long began = System.nanoTime();
            for (int first = 0; first < events; first += TOGETHER) {
                List<Item> items = IntStream.range(first, Math.min(events, first + TOGETHER))
                        .mapToObj(n -> Item.of(Instant.ofEpochSecond(n), Map.of("spot", n % SPOTS, "busy", busy(n))))
                        .toList();
                publish(platform, Publication.of("events", items));
            }
            if (!platform.awaitIdle(Duration.ofMinutes(30))) {
                throw new IllegalStateException("The graph did not finish.");
            }
            Figures.printRate(RATE, events, began);
            System.out.println(IntStream.range(0, TALLIES)
                    .mapToObj(n -> (Number) platform.state("tally" + n).getOrDefault(operator(n), 0))
                    .map(tally -> tally == null ? 0 : tally.longValue())
                    .toList());
        }
    }

    static String reference(int events) {
        int busy = IntStream.range(0, events).map(ParkingRun::busy).sum();
        return IntStream.range(0, TALLIES)
                .mapToObj(n -> operator(n).equals("count") ? events : busy)
                .toList()
                .toString();
    }

    private static void publish(Platform platform, Publication publication) throws InterruptedException {
        while (true) {
            try {
                platform.publish(publication).join();
                return;
            } catch (CompletionException failure) {
                if (!(failure.getCause() instanceof TopologyException refusal)
                        || refusal.reason() != TopologyException.Reason.FULL) {
                    throw failure;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private static String topology() {
        List<Object> nodes = new ArrayList<>();
        for (int layer = 0; layer < LAYERS; layer++) {
            String input = layer == 0 ? "events" : "pass" + (layer - 1);
            nodes.add(node("pass" + layer, layer, "filter", Map.of("field", "spot", "atLeast", 0), input));
        }
        for (int n = 0; n < TALLIES; n++) {
            Map<String, Object> params = operator(n).equals("sum") ? Map.of("field", "busy") : Map.of();
            nodes.add(node("tally" + n, n % LAYERS, operator(n), params, "pass" + n % LAYERS));
        }
        return Json.write(Map.of("id", "parking", "nodes", nodes));
    }

    private static Object node(String id, int layer, String operator, Map<String, Object> params, String input) {
        String name = layer < CORE_LAYERS ? "core-" + (layer + 1) : "application-" + (layer - CORE_LAYERS + 1);
        return Map.of("id", id, "layer", name, "operator", operator, "params", params, "inputs", List.of(input));
    }

    private static String operator(int tally) {
        return tally % 2 == 0 ? "count" : "sum";
    }

    private static int busy(int event) {
        return (event / SPOTS + event) % 2;
    }
}
