package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.topology.StreamInfo;
import dev.weir.topology.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private static final Server SERVER =
            Server.inMemory(Gateway.builder().readerPatience(Duration.ofSeconds(1)), platform -> platform);

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void aReaderStartsFromNowOrAfterAPositionAndMayEndAtALimit() {
        SERVER.count("a", 1, 3);
        HttpResponse<Stream<String>> live = open(SERVER, "/streams?id=a&mode=stream&limit=2", "*/*");
        assertThat(live.headers().firstValue("Weir-Position")).hasValue("3");
        SERVER.count("a", 4, 9);
        assertThat(positions(live.body().toList())).containsExactly(4L, 5L);
        assertThat(SERVER.get("/streams/a?after=6&limit=1").lines().get(0))
                .containsOnlyKeys("position", "time", "item")
                .containsEntry("item", Map.of("n", 7L));
        assertThat(SERVER.get("/streams/a?after=10").error(409)).contains("only to position 9");
    }

    @Test
    void eventsResumeAfterTheLastIdAndTextInAnItemCannotForgeOne() {
        SERVER.post("/streams/b", "{}{\"text\":\"x\\n\\nid: 9\\rdata: y\"}{}").ok();
        List<String> lines = SERVER.get(
                        "/streams/b?after=0&limit=1", "Accept", "text/event-stream", "Last-Event-ID", "1")
                .ok()
                .body()
                .lines()
                .toList();
        assertThat(lines).hasSize(3).startsWith("id: 2").endsWith("");
        assertThat(Json.parseObject(lines.get(1).substring("data: ".length())))
                .containsEntry("item", Map.of("text", "x\n\nid: 9\rdata: y"));
    }

    @Test
    void aWebSocketGetsAnEntryToAMessageAndLeavesNothingBehind() {
        SERVER.count("c", 1, 2);
        Messages limited = new Messages();
        socket("/streams/c?after=1&limit=2", limited);
        WebSocket endless = socket("/streams/c", new Messages());
        SERVER.count("c", 3, 4);
        assertThat(limited.closed.join()).isEqualTo(WebSocket.NORMAL_CLOSURE);
        assertThat(positions(limited.texts)).containsExactly(2L, 3L);
        endless.abort();
        await().until(() -> readers("c") == 0);
    }

    @Test
    void aProxyThatSpeaksHttp10GetsNoChunks() throws IOException {
        try (Socket proxy = SERVER.connect("GET /streams/h?limit=1 HTTP/1.0\r\nHost: localhost\r\n\r\n")) {
            await().until(() -> proxy.getInputStream().available() > 0);
            SERVER.count("h", 1, 1);
            assertThat(new String(proxy.getInputStream().readAllBytes(), UTF_8))
                    .doesNotContain("chunked")
                    .endsWith("\"item\":{\"n\":1}}\n");
        }
    }

    @Test
    void aLongPollEndsWithItsFirstEntriesOrEmptyHanded() {
        SERVER.count("d", 1, 1);
        assertThat(SERVER.get("/streams/d?after=1&wait=1").lines()).isEmpty();
        CompletableFuture<Server.Answer> poll =
                CompletableFuture.supplyAsync(() -> SERVER.get("/streams/d?after=1&wait=60"));
        await().until(() -> readers("d") > 0);
        SERVER.count("d", 2, 2);
        assertThat(poll.join().lines()).hasSize(1);
    }

    @Test
    void readersThatJoinAtAnyMomentAllGetEveryItemInOrder() {
        List<CompletableFuture<HttpResponse<String>>> readers = new ArrayList<>();
        for (int round = 0; round < 50; round++) {
            SERVER.count("e", round * 20L + 1, round * 20L + 20);
            HttpRequest request = HttpRequest.newBuilder(
                            SERVER.uri("/streams/e?after=" + round + "&limit=" + (1000 - round)))
                    .build();
            readers.add(Server.HTTP.sendAsync(request, BodyHandlers.ofString()));
        }
        for (int round = 0; round < 50; round++) {
            assertThat(positions(readers.get(round).join().body().lines().toList()))
                    .isEqualTo(LongStream.rangeClosed(round + 1L, 1000).boxed().toList());
        }
    }

    @Test
    void aSlowReaderIsCutOffWithThePositionFromWhichItLosesNothing() throws IOException {
        String large = ("{\"text\":\"" + "x".repeat(100_000) + "\"}\n").repeat(30);
        int items = 120;
        for (int sent = 0; sent < items; sent += 30) {
            SERVER.post("/streams/f", large).ok();
        }
        try (Socket slow = SERVER.connect("GET /streams/f?after=0 HTTP/1.0\r\nHost: localhost\r\n\r\n")) {
            await().until(() -> slow.getInputStream().available() > 0);
            await().atMost(Duration.ofMinutes(1)).until(() -> readers("f") == 0);
            List<String> lines = new String(slow.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("{"))
                    .toList();
            long reached = lines.size() - 1L;
            assertThat(reached).isStrictlyBetween(0L, (long) items);
            assertThat(Json.parseObject(lines.get((int) reached)))
                    .isEqualTo(Map.of("error", "This reader is too slow.", "position", reached));
            assertThat(positions(lines.subList(0, (int) reached)))
                    .isEqualTo(LongStream.rangeClosed(1, reached).boxed().toList());
            assertThat(SERVER.get("/streams/f?limit=1&after=" + reached).lines().get(0))
                    .containsEntry("position", reached + 1);
        }
    }

    @Test
    void aQuietReaderOutlastsTheIdleTimeoutAndIsToldItsPositionWhenTheServerStops() throws IOException {
        Iterator<String> events;
        try (Server server = Server.inMemory(Gateway.builder().idleTimeout(Duration.ofMillis(1_500)), same -> same)) {
            server.count("g", 1, 2);
            events = open(server, "/streams/g", "text/event-stream").body().iterator();
            assertThat(server.raw("")).as("a silent connection is closed").isEmpty();
        }
        List<String> lines = new ArrayList<>();
        events.forEachRemaining(lines::add);
        assertThat(lines)
                .startsWith("id: 2", "", ":")
                .endsWith("event: cut-off", "data: {\"error\":\"The server is stopping.\",\"position\":2}", "");
    }

    private static HttpResponse<Stream<String>> open(Server server, String path, String accept) {
        HttpRequest request = HttpRequest.newBuilder(server.uri(path))
                .header("Accept", accept)
                .build();
        return Server.HTTP.sendAsync(request, BodyHandlers.ofLines()).join();
    }

    private static WebSocket socket(String path, Messages messages) {
        return Server.HTTP
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + SERVER.port() + path), messages)
                .join();
    }

    private static int readers(String stream) {
        return SERVER.gateway().platform().streams().stream()
                .filter(each -> each.name().equals(stream))
                .mapToInt(StreamInfo::readers)
                .sum();
    }

    private static List<Object> positions(List<String> lines) {
        return lines.stream()
                .map(line -> Json.parseObject(line).get("position"))
                .toList();
    }
}
