package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.WeirException;
import dev.weir.engine.StoreLocation;
import dev.weir.gateway.http.Route;
import dev.weir.topology.Platform;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
    private static final Server SERVER = Server.inMemory(Gateway.builder(), platform -> platform);
    private static final String UPGRADE = """
            Connection: Upgrade\r
            Upgrade: websocket\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
            """;

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @ParameterizedTest
    @CsvSource({
        "Origin, http://example.test",
        "Origin, null",
        "Origin, http://127.0.0.1:1",
        "Sec-Fetch-Site, cross-site",
        "Sec-Fetch-Site, same-site"
    })
    void everyRouteRefusesAnotherOrigin(String header, String value) {
        for (Route route : SERVER.gateway().routes()) {
            String path = route.path().replaceAll("\\{\\w+}", "x");
            route.methods()
                    .forEach(method -> assertThat(SERVER.send(method.name(), path, new byte[0], header, value)
                                    .error(403))
                            .contains("another origin"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Host: example.test\r\n", "Host: localhost.example.test\r\n", "Host: 127.0.0.1@x\r\n", ""})
    void aForeignHostIsRefused(String host) throws IOException {
        assertThat(SERVER.raw("GET /topologies HTTP/1.0\r\n" + host + "\r\n")).startsWith("HTTP/1.0 403");
    }

    @Test
    void aWebSocketIsGuardedLikeAnyRequest() throws IOException {
        String start = "GET /streams/x HTTP/1.1\r\n" + UPGRADE;
        assertThat(status(SERVER, start + "Host: localhost\r\nOrigin: http://example.test\r\n\r\n"))
                .isEqualTo(403);
        assertThat(status(SERVER, start + "Host: example.test\r\nOrigin: http://example.test\r\n\r\n"))
                .isEqualTo(403);
        assertThat(status(SERVER, start + "Host: localhost\r\nOrigin: http://localhost\r\n\r\n"))
                .isEqualTo(101);
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site, none",
        "Sec-Fetch-Site, same-origin",
        "Referer, http://example.test/",
        "User-Agent, Mozilla/5.0"
    })
    void aBrowsersGetChangesNothing(String header, String value) {
        for (String path : new String[] {
            "/processors/new?id=p&operator=tally",
            "/producers/new?id=p&sensor=s",
            "/consumers/new?id=p&actuator=a",
            "/storages/new?id=p&type=ring",
            "/components/remove?id=p",
            "/processors/migrate?id=p&to=x",
            "/thing/actuate?id=a",
            "/streams?id=s&mode=HOOK&hook=h"
        }) {
            assertThat(SERVER.get(path, header, value).error(403)).contains("use POST");
        }
        assertThat(SERVER.get("/components/running", header, value).list()).isEmpty();
    }

    @Test
    void theServersOwnPagesMayPost() {
        SERVER.post("/streams/own", "{}", "Origin", SERVER.uri("").toString(), "Sec-Fetch-Site", "same-origin")
                .ok();
    }

    @Test
    void nothingIsSentToAHostThatIsNotAllowed() throws IOException {
        AtomicInteger calls = new AtomicInteger();
        try (Receiver other =
                        new Receiver((exchange, body) -> new Receiver.Response(200, "" + calls.incrementAndGet()));
                Server server = Server.inMemory(Gateway.builder(), platform -> platform)) {
            server.post("/processors/new", "id=p&operator=tally").ok();
            String host = other.address();
            assertThat(server.post("/streams", "id=s&mode=hook&hook=http://" + host + "/in")
                            .error(403))
                    .contains("--allow-host " + host);
            server.post("/consumers/new", "id=c&inputs=s&webhook=http://" + host + "/in")
                    .error(403);
            server.post("/bindings/new", "to=p&from=weir://" + host + "/s").error(403);
            server.post("/processors/migrate", "id=p&to=weir://" + host).error(403);
            server.count("s", 1, 1);
        }
        assertThat(calls).hasValue(0);
    }

    @Test
    void whatIsTooLargeIsRefusedBeforeItIsSent() throws IOException {
        String start = "POST /streams/x HTTP/1.1\r\nHost: localhost\r\n";
        assertThat(status(SERVER, start + "Expect: 100-continue\r\nContent-Length: 8000001\r\n\r\n"))
                .isEqualTo(413);
        assertThat(status(SERVER, start + "Expect: 100-continue\r\nContent-Length: 8000000\r\n\r\n"))
                .isEqualTo(100);
        assertThat(status(SERVER, start + "Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + " ".repeat(8_000_001)))
                .isEqualTo(413);
        assertThat(SERVER.post("/streams/x", " ".repeat(9_000_000)).error(413)).contains("8 MB");
        assertThat(status(SERVER, start + "X: " + "x".repeat(66_000) + "\r\n\r\n"))
                .isEqualTo(431);
        assertThat(status(SERVER, start + "Content-Length: many\r\n\r\n")).isEqualTo(400);
        assertThat(SERVER.post("/processors/new", "a=1&".repeat(100_000)).error(413))
                .contains("1,000");
    }

    @Test
    void bodiesThatAreAbandonedGiveTheirRoomBack() throws IOException {
        String start = "POST /streams/x HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8000000\r\n\r\n";
        for (int abandoned = 0; abandoned < 10; abandoned++) {
            SERVER.connect(start + " ".repeat(7_000_000)).close();
        }
        await().until(() ->
                SERVER.post("/streams/x", "{}" + " ".repeat(7_900_000)).status() == 200);
    }

    @Test
    void connectionsPastTheLimitAreToldSoUntilOthersClose() throws IOException {
        String request = "GET /topologies HTTP/1.1\r\nHost: localhost\r\n\r\n";
        try (Server server = Server.inMemory(Gateway.builder().maxConnections(1), platform -> platform)) {
            for (String head : new String[] {"", UPGRADE}) {
                Socket reader = await().pollInSameThread()
                        .until(
                                () -> server.connect("GET /streams/x HTTP/1.1\r\nHost: localhost\r\n" + head + "\r\n"),
                                socket -> isAdmitted(socket));
                assertThat(server.raw(request)).startsWith("HTTP/1.1 503").contains("limit of 1 connections");
                reader.close();
                await().until(() -> status(server, request) == 200);
            }
        }
    }

    @Test
    void aBodyThatTricklesIsGivenUp() throws IOException {
        try (Server server = Server.inMemory(Gateway.builder().idleTimeout(Duration.ofSeconds(1)), same -> same);
                Socket socket =
                        server.connect("POST /streams/x HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n")) {
            await().until(() -> {
                socket.getOutputStream().write(' ');
                return socket.getInputStream().available() > 0;
            });
            assertThat(status(socket)).isEqualTo(408);
        }
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> Gateway.builder().port(SERVER.port()).open(Platform.builder(), StoreLocation.memory()))
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("Port " + SERVER.port());
    }

    private static boolean isAdmitted(Socket socket) {
        try {
            return status(socket) != 503;
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    private static int status(Server server, String request) throws IOException {
        try (Socket socket = server.connect(request)) {
            return status(socket);
        }
    }

    private static int status(Socket socket) throws IOException {
        return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
}
