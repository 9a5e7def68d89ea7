package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.StoreLocation;
import dev.weir.gateway.Gateway;
import dev.weir.topology.Item;
import dev.weir.topology.Platform;
import dev.weir.topology.Publication;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
    private static final String TILL = """
            init:
              (define sales 0)
              (define cents 0)
            work:
              (define sale (getNextItem "shop"))
              (increment sales)
              (set cents (+ cents (get sale "cents")))
            """;

    private record Result(int status, String output) {}

    private final HttpClient http = HttpClient.newHttpClient();

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path directory;

    @Test
    void aScriptKeepsEveryAcknowledgedItemThroughAKillAndTheServerStopsCleanly() throws Exception {
        Path topology = Files.writeString(directory.resolve("shop.json"), """
                {"id": "shop", "nodes": [{"id": "all", "operator": "count", "inputs": ["shop"]}]}
                """);
        String[] serve = {
            "serve",
            topology.toString(),
            "--port",
            "0",
            "--data",
            directory.resolve("data").toString()
        };
        String sales = "{\"cents\":3}\n".repeat(1_000);

        Process first = start(serve);
        String server = address(first.inputReader());
        post(
                server + "/processors/new",
                "id=till&topology=shop&inputs=dioptase://localhost/shop&code=" + URLEncoder.encode(TILL, UTF_8));
        post(server + "/streams/shop", sales);
        assertThat(first.destroyForcibly().waitFor()).isEqualTo(128 + 9);

        Process second = start(serve);
        server = address(second.inputReader());
        post(server + "/streams/shop", sales);
        assertThat(post(server + "/processors/state", "id=till")).contains("\"sales\":2000", "\"cents\":6000");
        assertThat(post(server + "/processors/state", "id=all")).isEqualTo("{\"count\":2000}\n");

        second.toHandle().destroy();
        assertThat(second.inputReader().lines()).isEmpty();
        assertThat(second.waitFor()).isEqualTo(128 + 15);
        assertThat(directory.resolve("work")).isEmptyDirectory();
    }

    @Test
    void theCommandsChangeARunningServer() throws IOException {
        Path script = Files.writeString(directory.resolve("till.displ"), TILL);
        Path topology = Files.writeString(directory.resolve("t.json"), """
                {"id": "t", "nodes": [{"id": "a", "script": "till.displ", "inputs": ["shop"]}]}
                """);
        try (Gateway here = gateway();
                Gateway there = gateway()) {
            String server = "--server=" + here.uri();
            Platform platform = here.platform();
            assertThat(succeed("exec", topology.toString(), server)).isEqualTo("deployed t [a]");
            assertThat(succeed("run", script.toString(), server)).startsWith("deployed till");
            assertThat(succeed("run", "count", "--input", "shop", "--json", server))
                    .contains("\"id\":\"count\"");
            succeed("run", "filter", "--param=field=cents", "--param=equals=3", server);
            assertThat(platform.node("filter").definition())
                    .containsEntry("params", Map.of("field", "cents", "equals", 3L));
            succeed("remove", "filter", server);
            succeed("bind", "shop", "till", server);
            sell(platform);
            assertThat(platform.state("till")).containsEntry("sales", 1L);
            succeed("unbind", "shop", "till", server);
            succeed("stop", "a", server);
            sell(platform);
            assertThat(platform.state("till")).containsEntry("sales", 1L);
            assertThat(platform.state("a")).containsEntry("sales", 1L);
            succeed("start", "a", server);
            assertThat(platform.state("count")).containsEntry("count", 2L);
            assertThat(succeed("migrate", "till", there.uri().toString(), server))
                    .startsWith("moved till");
            assertThat(there.platform().state("till")).containsEntry("sales", 1L);
            succeed("remove", "count", server);
            isOneLine(weir("remove", "till", "--topology", "t", server), 2, "either");
            succeed("remove", "--topology", "t", server);
            assertThat(platform.topologies()).containsOnlyKeys("till");
            assertThat(weir("stop", "nobody", server)).satisfies(result -> isOneLine(result, 1, "nobody"));
        }
    }

    @Test
    void aVariableThatIsEmptyIsNotSet() throws Exception {
        try (Gateway gateway = gateway()) {
            ProcessBuilder run = WeirProcess.builder(
                    directory,
                    List.of(),
                    "run",
                    "count",
                    "--server=" + gateway.uri().getPort());
            run.environment().putAll(Map.of("WEIR_TRUST", "", "WEIR_TOKEN", ""));

            assertThat(run.start().getInputStream())
                    .asString(StandardCharsets.UTF_8)
                    .startsWith("deployed count");
        }
    }

    @Test
    void aBadFileAPortInUseAndAnAbsentServerEachGetOneLine() throws IOException {
        String broken = Files.writeString(directory.resolve("broken.json"), "{\n\"id\": }")
                .toString();
        String wrong = Files.writeString(directory.resolve("wrong.json"), """
                {"id": "t", "nodes": [{"id": "a", "operator": "cuont"}]}
                """).toString();
        isOneLine(weir("serve", broken), 2, "broken.json: line 2");
        isOneLine(weir("serve", directory.resolve("none.json").toString()), 2, "none.json: there is no such file");
        isOneLine(weir("serve", "--port", "70000"), 2, "--port");
        isOneLine(weir("serve", "--allow-host", "http://localhost\u009b"), 2, "not http://localhost ");
        String port;
        try (Gateway gateway = gateway()) {
            port = String.valueOf(gateway.uri().getPort());
            isOneLine(weir("serve", "--port", port), 1, "Port " + port);
            isOneLine(weir("exec", wrong, "--server", port), 2, "wrong.json: $.nodes[0]");
        }
        isOneLine(weir("exec", wrong, "--server", port), 1, "No server answers");
    }

    private static void isOneLine(Result result, int status, String words) {
        assertThat(result.output()).hasLineCount(1).contains(words);
        assertThat(result.status()).isEqualTo(status);
    }

    private static Gateway gateway() {
        return Gateway.builder().port(0).open(Platform.builder().allowHost("127.0.0.1"), StoreLocation.memory());
    }

    private static void sell(Platform platform) {
        platform.publish(Publication.of("shop", List.of(Item.of(Instant.now(), Map.of("cents", 3)))))
                .join();
    }

    private static String address(BufferedReader output) throws IOException {
        String line = output.readLine();
        assertThat(line).matches("listening on http://127\\.0\\.0\\.1:\\d+");
        return line.substring("listening on ".length());
    }

    private String post(String url, String body) throws Exception {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(url))
                        .POST(BodyPublishers.ofString(body))
                        .build(),
                BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    private Process start(String... arguments) throws IOException {
        return start(List.of(), arguments);
    }

    private Process start(List<String> flags, String... arguments) throws IOException {
        Path work = Files.createDirectories(directory.resolve("work"));
        return processes.start(WeirProcess.builder(work, flags, arguments).directory(work.toFile()));
    }

    private static String succeed(String... arguments) {
        Result result = weir(arguments);
        assertThat(result.status()).as(result.output()).isZero();
        return result.output().strip();
    }

    private static Result weir(String... arguments) {
        StringWriter output = new StringWriter();
        int status = Main.run(new PrintWriter(output), new PrintWriter(output), arguments);
        return new Result(status, output.toString());
    }
}
