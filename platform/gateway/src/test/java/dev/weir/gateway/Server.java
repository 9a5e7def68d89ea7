package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.StoreLocation;
import dev.weir.topology.Platform;
import dev.weir.topology.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** A gateway, used as a client uses it. It can be restarted on its port and its store. */
final class Server implements AutoCloseable {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, String body, HttpResponse<String> response) {
        Map<String, Object> json() {
            return Json.parseObject(body);
        }

        Answer ok() {
            assertThat(status).as(body).isEqualTo(200);
            return this;
        }

        @SuppressWarnings("unchecked")
        List<Map<String, Object>> list() {
            return (List<Map<String, Object>>) Json.parse(ok().body);
        }

        List<Map<String, Object>> lines() {
            return ok().body.lines().map(Json::parseObject).toList();
        }

        String error(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return (String) json().get("error");
        }
    }

    private final Gateway.Builder settings;
    private final UnaryOperator<Platform.Builder> platform;
    private final StoreLocation location;
    private volatile Gateway gateway;

    Server(Gateway.Builder settings, UnaryOperator<Platform.Builder> platform, StoreLocation location) {
        this.settings = settings.port(0);
        this.platform = platform;
        this.location = location;
        open();
        settings.port(port());
    }

    static Server inMemory(Gateway.Builder settings, UnaryOperator<Platform.Builder> platform) {
        return new Server(settings, platform, StoreLocation.memory());
    }

    void open() {
        gateway = settings.open(platform.apply(Platform.builder().provide(new Tally())), location);
    }

    void restart() {
        close();
        open();
    }

    Gateway gateway() {
        return gateway;
    }

    int port() {
        return gateway.uri().getPort();
    }

    URI uri(String path) {
        return URI.create(gateway.uri() + path);
    }

    Answer get(String path, String... headers) {
        return send("GET", path, new byte[0], headers);
    }

    /** With curl's default content type, unless the headers give another. */
    Answer post(String path, String body, String... headers) {
        return send("POST", path, body.getBytes(UTF_8), headers);
    }

    Answer send(String method, String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path))
                .method(method, BodyPublishers.ofByteArray(body))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", "application/x-www-form-urlencoded");
        for (int name = 0; name < headers.length; name += 2) {
            request.setHeader(headers[name], headers[name + 1]);
        }
        HttpResponse<String> response =
                HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
        return new Answer(response.statusCode(), response.body(), response);
    }

    /** Publishes the items {@code {"n": first}} to {@code {"n": last}}. */
    void count(String stream, long first, long last) {
        post("/streams/" + stream, numbers(first, last)).ok();
    }

    static String numbers(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(n -> "{\"n\":" + n + "}")
                .collect(joining("\n"));
    }

    /** The items that a stream holds now. */
    List<Object> items(String stream) {
        return get("/streams/" + stream + "?follow=false").lines().stream()
                .map(entry -> entry.get("item"))
                .toList();
    }

    /** A connection with a small buffer, on which some text has been sent. */
    Socket connect(String text) {
        try {
            Socket socket = new Socket();
            socket.setReceiveBufferSize(16_384);
            socket.setSoTimeout(60_000);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port()));
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return socket;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Sends a request as it is written, and gives all that comes until the server closes. */
    String raw(String text) throws IOException {
        try (Socket socket = connect(text)) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        gateway.close();
    }
}
