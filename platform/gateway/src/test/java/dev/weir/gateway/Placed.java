package dev.weir.gateway;

import static org.awaitility.Awaitility.await;

import dev.weir.topology.NodeInfo;
import dev.weir.topology.Platform;
import dev.weir.topology.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;

/** A node that is placed on peers, and reads the stream {@code ID-in}. Closing it removes it. */
record Placed(Platform platform, String id) implements AutoCloseable {
    /** The settings are JSON, which may be written with single quotes. */
    static Placed deploy(Platform platform, String id, String settings) {
        String node = "{'id':'%s','history':true,'inputs':['%1$s-in'],%s}".formatted(id, settings);
        platform.add(id, Json.parseObject(node.replace('\'', '"')));
        return new Placed(platform, id);
    }

    static Placed script(Platform platform, String id, String code, Map<String, ?> deploy) {
        platform.add(
                id,
                Map.of(
                        "id",
                        id,
                        "history",
                        true,
                        "inputs",
                        List.of(id + "-in"),
                        "operator",
                        "javascript",
                        "params",
                        Map.of("code", code, "timeLimit", "30s"),
                        "deploy",
                        deploy));
        return new Placed(platform, id);
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }

    static List<Object> range(long first, long last) {
        return LongStream.rangeClosed(first, last).<Object>mapToObj(n -> n).toList();
    }

    String input() {
        return id + "-in";
    }

    NodeInfo info() {
        return platform.node(id);
    }

    /** A field of all that it has sent, once that is so many items or more. */
    List<Object> sent(String field, int least) {
        until(() -> platform.read(id, 0, least).size() == least);
        platform.awaitIdle(Duration.ofSeconds(60));
        return platform.read(id, 0, Integer.MAX_VALUE).stream()
                .map(entry -> entry.item().get(field))
                .toList();
    }

    /** The errors of its failed items, once there are so many. */
    List<String> errors(int count) {
        until(() -> info().failed() == count);
        return platform.failed(id, count).stream().map(item -> item.error()).toList();
    }

    @Override
    public void close() {
        platform.remove(id);
    }
}
