package dev.weir.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.gateway.changes.TopologyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
    private static final String TOPOLOGY = """
            {"id": "t", "nodes": [{"id": "%s", "operator": "tally", "inputs": ["s"]}]}
            """;

    @TempDir
    Path directory;

    @Test
    void liveChangesLastUntilTheFileChangesAndARemovedTopologyComesBack() throws IOException {
        try (Server server = Server.inMemory(Gateway.builder(), platform -> platform)) {
            server.gateway().startWith(file(TOPOLOGY.formatted("a")), directory);
            server.post("/processors/new", "id=added&operator=tally&topology=t").ok();
            server.gateway().startWith(file(TOPOLOGY.formatted("a")), directory);
            server.get("/processors?id=added").ok();
            server.gateway().startWith(file(TOPOLOGY.formatted("b")), directory);
            server.get("/processors?id=added").error(404);
            server.send("DELETE", "/topologies/t", new byte[0]).ok();
            server.gateway().startWith(file(TOPOLOGY.formatted("b")), directory);
            server.get("/processors?id=b").ok();
        }
    }

    @Test
    void aChangedScriptIsAChangedFile() throws IOException {
        TopologyFile file = TopologyFile.read(file("{\"nodes\": [{\"script\": \"a.js\"}]}"));
        Files.writeString(directory.resolve("a.js"), "1");
        String before = file.version(directory);
        Files.writeString(directory.resolve("a.js"), "2");
        assertThat(file.version(directory)).isNotEqualTo(before);
    }

    private Path file(String json) throws IOException {
        return Files.writeString(directory.resolve("t.json"), json);
    }
}
