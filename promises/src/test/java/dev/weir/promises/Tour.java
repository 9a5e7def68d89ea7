package dev.weir.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.engine.StoreLocation;
import dev.weir.gateway.Gateway;
import dev.weir.gateway.Security;
import dev.weir.gateway.TokenIssuer;
import dev.weir.gateway.client.Lender;
import dev.weir.gateway.client.Login;
import dev.weir.topology.Platform;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends the requests of {@code tour.txt} to a secure server, and notes the fields of what it answers. */
final class Tour implements AutoCloseable {
    private static final Pattern STEP =
            Pattern.compile("(?<refused>! )?(?<method>[A-Z]+) (?<path>\\S+) ?(?<body>.*?)(?:-> (?<awaited>.*))?");
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final ObjectMapper JSON = new ObjectMapper();

    final List<Operation> operations;
    final Set<Operation> visited = new HashSet<>();
    final Set<String> fields = new HashSet<>();

    private final HttpClient http = HttpClient.newHttpClient();
    private final Gateway other = Gateway.builder().port(0).open(Platform.builder(), StoreLocation.memory());
    private final Gateway gateway;
    private final Lender peer;
    private final String token;
    private String lastId = "";

    Tour(Path keys) throws IOException, InterruptedException {
        Platform.Builder platform = Platform.builder().allowHost(other.uri().getAuthority());
        gateway = Gateway.builder().port(0).secure(Security.builtIn(keys)).open(platform, StoreLocation.memory());
        token = TokenIssuer.in(keys).issue("ann", Duration.ofHours(1), "admin");
        peer = Lender.builder(gateway.uri(), "myPeer")
                .sensor("myCamera")
                .login(Login.of(gateway.uri(), token))
                .open();
        operations = Operation.promisedIn(
                JSON.readTree(send("GET", "/openapi.json", "").body()));
    }

    void take(String line) throws IOException {
        Matcher step = STEP.matcher(
                line.replace("{id}", lastId).replace("{other}", other.uri().toString()));
        assertThat(step.matches()).as(line).isTrue();
        String method = step.group("method");
        String awaited = step.group("awaited");
        HttpResponse<String> answer = await(line)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(
                        () -> send(method, step.group("path"), step.group("body")),
                        got -> awaited == null
                                || got.statusCode() != 200
                                || got.body().contains(awaited));
        boolean isRefused = step.group("refused") != null;
        assertThat(answer.statusCode() / 100).as("%s: %s", line, answer.body()).isEqualTo(isRefused ? 4 : 2);
        note(isRefused ? "a refusal" : visit(method, answer), answer.body());
        assertThat(gateway.platform().awaitIdle(PATIENCE)).as(line).isTrue();
    }

    /** Gives the name under which its fields are listed. The server's own streams have items of their own. */
    private String visit(String method, HttpResponse<String> answer) {
        URI uri = answer.uri();
        Operation operation = operations.stream()
                .filter(each -> each.serves(method, uri.getPath()))
                .reduce((first, second) -> second.path().contains("{") ? first : second)
                .orElseThrow();
        assertThat(operation.answerTypes())
                .as("the types that are described for %s", operation)
                .contains(answer.headers()
                        .firstValue("Content-Type")
                        .orElseThrow()
                        .split(";", 2)[0]);
        visited.add(operation);
        return uri.getPath().contains("$") ? uri.getPath() + " " + method : operation.toString();
    }

    private void note(String name, String body) throws IOException {
        for (JsonNode value : JSON.readerFor(JsonNode.class)
                .<JsonNode>readValues(JSON.createParser(body))
                .readAll()) {
            Fields.of("$", value).forEach(field -> fields.add(name + " gives " + field));
            JsonNode id = (value.isArray() ? value.path(0) : value).path("id");
            lastId = id.isMissingNode() ? lastId : id.asText();
        }
    }

    private HttpResponse<String> send(String method, String path, String body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(gateway.uri().resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .timeout(PATIENCE)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        peer.close();
        gateway.close();
        other.close();
    }
}
