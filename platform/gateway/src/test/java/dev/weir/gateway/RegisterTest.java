package dev.weir.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.StoreLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegisterTest {
    private static Server server;

    @BeforeAll
    static void start(@TempDir Path directory) {
        server =
                new Server(Gateway.builder(), platform -> platform, StoreLocation.directory(directory.resolve("data")));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aConsumerDetachesAndAttachesAgainWhereItWasAndMeetsLaterStreams() {
        server.count("city/a", 1, 1);
        server.post("/register/attach", "{\"id\": \"board\", \"topics\": [\"city/+\"]}")
                .ok();
        server.count("city/a", 2, 3);
        assertThat(read("board&limit=1")).containsExactly("city/a 2");
        assertThat(read("board")).containsExactly("city/a 2", "city/a 3");
        server.post("/register/acknowledge", "{\"id\": \"board\", \"positions\": {\"city/a\": 4}}")
                .error(400);
        server.post("/register/acknowledge", "{\"id\": \"board\", \"positions\": {\"city/a\": 2}}")
                .ok();
        server.post("/register/detach", "id=board").ok();
        server.get("/register/read?id=board").error(409);
        server.count("city/b", 1, 1);
        server.count("town/b", 1, 1);
        server.restart();
        assertThat(server.post("/register/attach", "id=board").ok().json())
                .containsEntry("behind", Map.of("city/a", 1L, "city/b", 1L));
        assertThat(read("board")).containsExactlyInAnyOrder("city/a 3", "city/b 1");
        server.post("/register/remove", "id=board").ok();
        server.restart();
        server.get("/register/read?id=board").error(404);
        server.post("/register/attach", "id=board&topics=city/a&from=start").ok();
        assertThat(read("board")).hasSize(3);
    }

    @Test
    void outsideNodesKeepToTheLayersAndKeepDeployedNodesOn() {
        server.gateway().deploy("""
                {"id": "t", "nodes": [
                  {"id": "inner", "operator": "union", "layer": "core", "inputs": ["in"]},
                  {"id": "outer", "operator": "union", "layer": "application-2", "inputs": ["inner"]}]}
                """);
        assertThat(server.post("/register/attach", "id=model&layer=application&topics=outer")
                        .error(400))
                .contains("from application-2 to application-1 (outer -> model (outside))");
        server.get("/register/read?id=model").error(404);
        server.post("/register/attach", "id=model&layer=application&topics=%2B&publishes=forecast")
                .ok();
        server.post("/register/attach", "id=screen&topics=outer").ok();
        server.post("/register/attach", "id=rival&layer=core&publishes=forecast")
                .error(409);
        assertThat(server.post("/bindings/new", "from=forecast&to=inner").error(400))
                .contains("(model (outside) -> inner)");
        server.count("in", 1, 1);
        server.count("forecast", 1, 1);
        assertThat(read("screen&wait=20")).containsExactly("outer 1");
        await().untilAsserted(() -> assertThat(read("model")).containsExactlyInAnyOrder("in 1", "inner 1"));
    }

    private static List<String> read(String query) {
        return ((List<?>) server.get("/register/read?id=" + query).ok().json().get("entries"))
                .stream()
                        .map(entry -> (Map<?, ?>) entry)
                        .map(entry -> entry.get("stream") + " " + entry.get("position"))
                        .toList();
    }
}
