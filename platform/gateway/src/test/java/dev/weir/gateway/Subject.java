package dev.weir.gateway;

import dev.weir.gateway.client.GatewayClient;
import dev.weir.gateway.client.Login;
import dev.weir.gateway.client.StreamPolicies;
import dev.weir.gateway.client.Trust;
import dev.weir.topology.Item;
import dev.weir.topology.json.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Request;

/** Somebody with a token, at a server. */
record Subject(Server server, String token) {
    static Subject of(Server server, TokenIssuer issuer, String name, String... scopes) {
        return new Subject(server, issuer.issue(name, Duration.ofHours(1), scopes));
    }

    String[] headers() {
        return new String[] {"Authorization", "Bearer " + token};
    }

    Server.Answer get(String path) {
        return server.get(path, headers());
    }

    /** Takes names and values in turn. */
    Server.Answer post(String path, Object... fields) {
        return send(path, Market.json(fields));
    }

    Server.Answer send(String path, String body) {
        return server.post(path, body, headers());
    }

    /** A node that stands alone, with further settings in turn. */
    Server.Answer deploy(String id, String input, Object... settings) {
        Map<String, Object> node = new HashMap<>(Json.parseObject(Market.json(settings)));
        node.put("id", id);
        node.put("inputs", input.isEmpty() ? List.of() : List.of(input));
        return post("/topologies", "id", id, "nodes", List.of(node));
    }

    GatewayClient client() {
        return new GatewayClient(Login.of(server.gateway().uri(), token), Trust.system());
    }

    StreamPolicies policies() {
        return client().policies();
    }

    /** The items that a stream holds now, decrypted. */
    List<String> read(String stream) {
        return client().read(stream, 0, 1_000).stream()
                .map(entry -> entry.item().json())
                .toList();
    }

    /** What an encrypted object of a stream holds. */
    @SuppressWarnings("unchecked")
    String open(String stream, Object encrypted) {
        Map<String, Object> fields =
                encrypted instanceof String json ? Json.parseObject(json) : (Map<String, Object>) encrypted;
        if (!fields.keySet().equals(Set.of("$encrypted"))) {
            throw new AssertionError("Not encrypted: " + fields);
        }
        return policies()
                .decrypter(stream)
                .decrypt(Item.of(Instant.EPOCH, fields))
                .json();
    }

    MqttProbe mqtt(URI broker, String id, boolean isClean) throws IOException {
        return new MqttProbe(
                broker,
                4,
                0xC0 | (isClean ? 2 : 0),
                0,
                MqttProbe.text(id) + MqttProbe.text("u") + MqttProbe.text(token));
    }

    Request coap(CoapProbe probe, CoAP.Code code, String path, String payload) {
        Request request = probe.request(code, path, payload);
        request.getOptions().addUriQuery("access_token=" + token);
        return request;
    }
}
