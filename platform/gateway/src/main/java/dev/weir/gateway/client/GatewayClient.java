package dev.weir.gateway.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.WeirException;
import dev.weir.gateway.auth.Authorities;
import dev.weir.gateway.auth.Credential;
import dev.weir.gateway.files.TopologyFile;
import dev.weir.gateway.streams.Entries;
import dev.weir.topology.Binding;
import dev.weir.topology.Entry;
import dev.weir.topology.Placement;
import dev.weir.topology.TopologyException;
import dev.weir.topology.TopologyException.Reason;
import dev.weir.topology.json.Json;
import dev.weir.topology.json.PlacementJson;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Changes a running server. Each method gives the server's reply. A refusal is a {@link TopologyException}, and a server
 * that cannot be reached a {@link WeirException}.
 */
public final class GatewayClient {
    private static final Duration CONNECT = Duration.ofSeconds(10);
    private static final Duration ANSWER = Duration.ofMinutes(2);

    private final URI server;
    private final @Nullable Login login;
    private final HttpClient http;

    /** The server is as in {@code http://127.0.0.1:8080}. */
    public GatewayClient(URI server) {
        this(server, null, Trust.system());
    }

    /** For a server that asks for a token. */
    public GatewayClient(Login login, Trust trust) {
        this(login.server(), login, trust);
    }

    private GatewayClient(URI server, @Nullable Login login, Trust trust) {
        this.server = server;
        this.login = login;
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT)
                .sslContext(Authorities.of(trust).context())
                .build();
    }

    /** Deploys the topology in a file, with the scripts that it names beside it. */
    public Map<String, @Nullable Object> exec(Path file) {
        TopologyFile topology = TopologyFile.read(file);
        String json = topology.withScripts(this::languages);
        return topology.naming(() -> send("POST", "/topologies", json));
    }

    /** Deploys one node, spelt as in a topology. A {@code script} is read here, from the working directory. */
    public Map<String, @Nullable Object> run(String topology, Map<String, @Nullable Object> node) {
        Object whole = TopologyFile.withScript(node, Path.of(""), this::languages);
        return send("POST", "/components/new?topology=" + encode(topology), Json.write(whole));
    }

    public Map<String, @Nullable Object> bind(Binding binding) {
        return post(
                "/bindings/new",
                Map.of(
                        "from", binding.from(),
                        "to", binding.to(),
                        "input", binding.input(),
                        "mode", binding.roundRobin() ? "round-robin" : "broadcast",
                        "feedback", binding.feedback()));
    }

    public Map<String, @Nullable Object> unbind(String from, String to) {
        return post("/bindings/remove", Map.of("from", from, "to", to));
    }

    public Map<String, @Nullable Object> stop(String node) {
        return post("/components/stop", Map.of("id", node));
    }

    public Map<String, @Nullable Object> start(String node) {
        return post("/components/start", Map.of("id", node));
    }

    public Map<String, @Nullable Object> remove(String node) {
        return post("/components/remove", Map.of("id", node));
    }

    public Map<String, @Nullable Object> undeploy(String topology) {
        return send("DELETE", "/topologies/" + encode(topology), "");
    }

    /** With null, it runs on the server again. */
    public Map<String, @Nullable Object> place(String node, @Nullable Placement placement) {
        Map<String, Object> parameters =
                new LinkedHashMap<>(placement == null ? Map.of("here", true) : PlacementJson.write(placement));
        parameters.put("id", node);
        return post("/components/place", parameters);
    }

    /** The reply's {@code moved} is false while the processor is still on its way. */
    public Map<String, @Nullable Object> migrate(String node, String target, boolean forgetState) {
        return post("/processors/migrate", Map.of("id", node, "to", target, "forget-state", forgetState));
    }

    /** Owners, grantees and keys, in the right of this client's token. */
    public StreamPolicies policies() {
        return new RemotePolicies(this::post);
    }

    /** Up to so many of the entries after a position that are there now. Those of a secured stream are decrypted. */
    public List<Entry> read(String stream, long after, int limit) {
        String wanted = Json.write(Map.of("id", stream, "after", after, "limit", limit, "follow", false));
        Decrypter decrypter = policies().decrypter(stream);
        return Entries.readLines(stream, body("POST", "/streams", wanted)).stream()
                .map(entry -> new Entry(stream, entry.position(), decrypter.decrypt(entry.item())))
                .toList();
    }

    /** The server's script languages, by the ending of their files. */
    private Map<String, String> languages() {
        Map<String, String> languages = new LinkedHashMap<>();
        if (exchange("GET", "/thing/operators", "") instanceof List<?> operators) {
            for (Object each : operators) {
                if (each instanceof Map<?, ?> operator && operator.get("suffix") instanceof String suffix) {
                    languages.put(suffix, String.valueOf(operator.get("id")));
                }
            }
        }
        return languages;
    }

    Map<String, @Nullable Object> post(String path, Map<String, ?> parameters) {
        return send("POST", path, Json.write(parameters));
    }

    @SuppressWarnings("unchecked") // A JSON object's names are texts.
    private Map<String, @Nullable Object> send(String method, String path, String body) {
        if (exchange(method, path, body) instanceof Map<?, ?> reply) {
            return (Map<String, @Nullable Object>) reply;
        }
        throw noWeir();
    }

    private @Nullable Object exchange(String method, String path, String body) {
        return parse(body(method, path, body));
    }

    private @Nullable Object parse(String reply) {
        try {
            return Json.parse(reply);
        } catch (TopologyException notJson) {
            throw noWeir();
        }
    }

    private String body(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path))
                .method(method, BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .timeout(ANSWER);
        if (login != null) {
            request.header("Authorization", Credential.of(login).authorization());
        }
        HttpResponse<String> response = fetch(request.build());
        if (response.statusCode() == 401 && login == null) {
            throw new TopologyException(
                    Reason.FORBIDDEN, "The server at " + server + " needs a token; give it by --token or WEIR_TOKEN.");
        }
        if (response.statusCode() / 100 == 2) {
            return response.body();
        }
        if (parse(response.body()) instanceof Map<?, ?> refusal && refusal.get("error") instanceof String error) {
            throw refusal(response.statusCode(), error);
        }
        throw noWeir();
    }

    private HttpResponse<String> fetch(HttpRequest request) {
        try {
            return http.send(request, BodyHandlers.ofString());
        } catch (ConnectException refused) {
            throw new WeirException(
                    "No server answers at " + server + "; start one with \"weir serve\", or name it with --server.",
                    refused);
        } catch (SSLException unsafe) {
            throw new WeirException(
                    "TLS with " + server + " failed (" + unsafe.getMessage()
                            + "). Name its certificate or authority with --trust.",
                    unsafe);
        } catch (IOException lost) {
            throw new WeirException(
                    "The server at " + server + " gave no answer, so the change may or may not have been made.", lost);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new WeirException("The wait for " + server + " was interrupted.", interrupt);
        }
    }

    private static RuntimeException refusal(int status, String error) {
        return switch (status) {
            case 400, 413 -> new TopologyException(Reason.INVALID, error);
            case 401, 403 -> new TopologyException(Reason.FORBIDDEN, error);
            case 404 -> new TopologyException(Reason.NOT_FOUND, error);
            case 409 -> new TopologyException(Reason.CONFLICT, error);
            case 429 -> new TopologyException(Reason.FULL, error);
            default -> new WeirException(error);
        };
    }

    private WeirException noWeir() {
        return new WeirException("What answers at " + server + " is no Weir server.");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
