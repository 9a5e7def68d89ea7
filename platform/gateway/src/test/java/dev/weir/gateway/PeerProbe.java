package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.topology.json.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A peer that a test plays, message by message. By itself it only answers pings. */
final class PeerProbe implements WebSocket.Listener, AutoCloseable {
    final BlockingQueue<Map<String, Object>> heard = new LinkedBlockingQueue<>();
    volatile boolean answersPings = true;

    private final StringBuilder arriving = new StringBuilder();
    private final WebSocket socket;

    PeerProbe(URI server, String... headers) {
        WebSocket.Builder builder = Server.HTTP.newWebSocketBuilder();
        for (int name = 0; name < headers.length; name += 2) {
            builder.header(headers[name], headers[name + 1]);
        }
        socket = builder.buildAsync(URI.create("ws://" + server.getAuthority() + "/peers/join"), this)
                .join();
    }

    /** Joins as a machine that has the operator union. */
    PeerProbe greet(String name, int workers) throws InterruptedException {
        say(Json.write(Map.of("type", "hello", "name", name, "workers", workers, "operators", List.of("union"))));
        next("welcome");
        return this;
    }

    /** The next message of a type, past any others. */
    Map<String, Object> next(String type) throws InterruptedException {
        while (true) {
            Map<String, Object> message = heard.poll(60, TimeUnit.SECONDS);
            assertThat(message).as("a message of the type " + type).isNotNull();
            if (message.get("type").equals(type)) {
                return message;
            }
        }
    }

    void answer(Map<String, Object> item, Object json) {
        Map<String, Object> sent = Map.of("output", item.get("node"), "time", item.get("time"), "json", json);
        say(Json.write(Map.of("type", "done", "id", item.get("id"), "sent", List.of(sent))));
    }

    /** The server may close the socket meanwhile, and the test then hears why. */
    synchronized void say(String line) {
        byte[] bytes = (line + "\n").getBytes(UTF_8);
        for (int start = 0; start < bytes.length; start += 60_000) {
            socket.sendBinary(ByteBuffer.wrap(bytes, start, Math.min(60_000, bytes.length - start)), true)
                    .exceptionally(closed -> socket)
                    .join();
        }
    }

    @Override
    public CompletionStage<?> onText(WebSocket same, CharSequence part, boolean isLast) {
        arriving.append(part);
        if (isLast) {
            Map<String, Object> message = Json.parseObject(arriving.toString());
            arriving.setLength(0);
            if (!message.get("type").equals("ping")) {
                heard.add(message);
            } else if (answersPings) {
                say("{\"type\":\"pong\"}");
            }
        }
        same.request(1);
        return null;
    }

    @Override
    public void close() {
        socket.abort();
    }
}
