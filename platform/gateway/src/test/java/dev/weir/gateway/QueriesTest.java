package dev.weir.gateway;

import static dev.weir.gateway.Market.path;
import static dev.weir.gateway.Market.until;
import static dev.weir.gateway.Market.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Program;
import dev.weir.engine.StoreLocation;
import dev.weir.query.EventQueries;
import dev.weir.query.Notice;
import dev.weir.topology.Extension;
import dev.weir.topology.Item;
import dev.weir.topology.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The catalog and its queries over HTTP. */
class QueriesTest {
    static final Program<Notice.Firing> ALARM = Program.of("alarm", Notice.Firing.class);

    /** Publishes each firing's context to the stream "alarms". */
    static final Extension ALARMS = (composition, outlet) -> composition
            .program(
                    ALARM,
                    p -> outlet.allow(p.stands()
                            .runs((tx, firing) -> outlet.publish(
                                    tx, "alarms", Item.of(firing.time(), Map.of("for", firing.context()))))))
            .unit("alarm", u -> u.programs(ALARM));

    private static Server server;
    private static Market market;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new Server(
                Gateway.builder()
                        .queryGrace(Duration.ofSeconds(1))
                        .queries(EventQueries.defaults().handler(ALARM)),
                platform -> platform.allowHost("127.0.0.1").extend(ALARMS),
                StoreLocation.directory(data));
        market = new Market(server);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aSearchGivesAPageOfThingsWithTheStatesOfTheirServices() {
        market.offer("shelf-a");
        market.offer("shelf-b");
        market.post("/catalog/things", "name", "shelf-b", "location", "Attic", "tags", List.of("dusty", "high up"))
                .ok();
        market.pulse("shelf-b");

        assertThat(market.get("/catalog/things?q=tag:dusty+attic").json()).containsEntry("total", 1L);
        Map<String, Object> page =
                market.get("/catalog/things?q=shelf&skip=1&limit=1").json();
        assertThat(page).containsEntry("total", 2L);
        assertThat(Json.write(page)).contains("shelf-b", "high up").doesNotContain("shelf-a");
        assertThat(market.service("shelf-a")).containsEntry("state", false).doesNotContainKey("reported");
        assertThat(market.service("SHELF-B")).containsKey("reported");
    }

    @Test
    void aCheckGivesWhatAQueryReadsOrThePlaceOfItsMistake() {
        market.offer("kettle", "stream", "kitchen", "field", "boiling");

        assertThat(market.post("/queries/check", "query", when("KETTLE")).ok().json())
                .isEqualTo(Map.of("services", List.of("kettle.on"), "streams", List.of("kitchen")));
        Server.Answer syntax = market.post("/queries/check", "query", "SELECT h FROM kettle\nWHEN on And And");
        assertThat(syntax.error(400)).startsWith("Query, line 2, column 13");
        assertThat(syntax.json()).containsEntry("line", 2L).containsEntry("column", 13L);
        assertThat(market.post("/queries/run", "query", when("ketle")).error(400))
                .contains("Did you mean \"kettle\"?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /catalog/things?name=x&provider=locl                        | 404 | Did you mean "local"?
            /catalog/services?thing=fed&name=x&stream=s&url=http://HERE | 400 | a service has one feed
            /catalog/services?thing=fed&name=x&field=f                  | 400 | needs a stream
            /catalog/services?thing=fed&name=x&stream=$private/a        | 400 | A private stream
            /catalog/services?thing=fed&name=x&url=ws://HERE            | 400 | must be a URL such as
            /catalog/services?thing=fed&name=x&url=http://HERE          | 403 | --allow-host localhost
            /catalog/reports?thing=fed&service=on&state=true            | 400 | takes no other reports
            /catalog/reports?thing=fed&service=no&state=true            | 404 | Did you mean "on"?
            /catalog/reports?thing=fed&service=on&state=1&time=noon     | 400 | a time with its offset
            /subscriptions                                              | 400 | or else "stored"
            /subscriptions?stored=none&name=x%20                        | 400 | has at most 100 characters
            /catalog/things?name=..                                     | 400 | which a URL's path drops
            /queries?name=.&query=x                                     | 400 | which a URL's path drops
            /subscriptions?stored=none                                  | 404 | There is no stored query
            /subscriptions?stored=none&hook=http://HERE/in              | 403 | --allow-host localhost
            /streams/$private/subscriptions/1                           | 400 | Weir's own
            """)
    void aRefusalNamesItsCause(String path, int status, String words) {
        market.offer("fed", "stream", "feeding");
        // Only 127.0.0.1 is allowed, so this is the server itself under a name that is not.
        assertThat(server.post(path.replace("HERE", "localhost:" + server.port()), "{}")
                        .error(status))
                .contains(words);
    }

    @Test
    void eventsResumeAfterABrokenConnectionAndARestartAndEndWithTheirThing() {
        market.offer("door");
        String door = path(market.post("/subscriptions", "query", when("door"), "name", "d", "context", "flat 3"));
        market.pulse("door");
        try (Stream<String> events = events(door, "0").body()) {
            assertThat(events.limit(2))
                    .satisfiesExactly(
                            id -> assertThat(id).isEqualTo("id: 1"),
                            data -> assertThat(data).contains("\"handler\":\"tell\",\"context\":\"flat 3\""));
        }
        market.pulse("door");
        server.restart();
        market.pulse("door");
        assertThat(path(market.post("/subscriptions", "query", when("door"), "name", "d", "context", "flat 3")))
                .isEqualTo(door);

        Stream<String> rest = events(door, "1").body();
        market.delete("/catalog/things/door").ok();

        assertThat(rest.filter(line -> line.startsWith("data: ")).map(line -> Market.gist(line.substring(6))))
                .containsExactly("2 firing", "3 firing", "4 thing-removed");
        assertThat(events(door, "4").statusCode()).isEqualTo(204);
        assertThat(server.get("/thing/streams").ok().body()).doesNotContain("private");
    }

    @Test
    void aQueryThatIsRunTellsOfItsExpiryAndEndsItsAnswer() {
        market.offer("clock");
        Server.Answer run = market.post("/queries/run", "query", "SELECT h FROM clock WHEN Not on UNTIL 50 ms");
        assertThat(run.ok().body().lines().map(Market::gist)).containsExactly("1 firing", "2 expired");
    }

    @Test
    void aWebSocketResumesAStoredQueryAndIsClosedWhenThatIsRemoved() {
        market.offer("gate");
        market.post("/queries", "name", "gate open", "query", when("gate")).ok();
        String gate = path(market.post("/subscriptions", "stored", "gate open", "name", "g"));
        market.pulse("gate");
        market.pulse("gate");
        Messages messages = new Messages();
        Server.HTTP
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + server.port() + gate + "?after=1"), messages)
                .join();

        assertThat(market.get("/queries").list()).extracting("query").contains(when("gate"));
        market.delete("/queries/gate%20open").ok();

        assertThat(messages.closed.join()).isEqualTo(WebSocket.NORMAL_CLOSURE);
        assertThat(messages.texts).map(Market::gist).containsExactly("2 firing", "3 stored-query-removed");
    }

    @Test
    void anAdHocQueryOutlastsItsGraceWhileItIsReadAndEndsOnceItsReaderIsGone() {
        market.offer("bell");
        HttpRequest run = HttpRequest.newBuilder(server.uri("/queries/run"))
                .POST(HttpRequest.BodyPublishers.ofString(Market.json("query", when("bell"))))
                .build();
        HttpResponse<Stream<String>> running =
                Server.HTTP.sendAsync(run, BodyHandlers.ofLines()).join();
        String named = market.subscribe("bell", "b");
        String neverRead = path(market.post("/subscriptions", "query", when("bell")));
        until(() -> market.service("bell").get("queries").equals(2L));
        assertThat(market.notices(neverRead)).containsExactly("1 abandoned");
        market.pulse("bell");

        running.body().close();
        until(() -> market.service("bell").get("queries").equals(1L));
        market.delete(named).ok();

        assertThat(market.notices(running.headers().firstValue("Location").orElseThrow()))
                .containsExactly("1 firing", "2 abandoned");
        assertThat(market.notices(named)).containsExactly("1 firing", "2 unsubscribed");
    }

    @Test
    void nothingIsLeftOfAnAdHocQueryAWhileAfterItsEnd() {
        try (Server hasty = Server.inMemory(Gateway.builder().queryGrace(Duration.ofMillis(10)), same -> same)) {
            Market client = new Market(hasty);
            client.offer("fan");
            String fan = path(client.post("/subscriptions", "query", "SELECT h FROM fan WHEN Not on"));

            until(() -> client.get("/subscriptions").list().isEmpty()
                    && client.delete(fan).status() == 404);
            for (String table : List.of("gateway+subscriptions", "gateway+endings", "weir/heads", "weir/marks")) {
                until(() -> client.get("/console/rows?table=" + table)
                        .ok()
                        .json()
                        .get("rows")
                        .equals(List.of()));
            }
        }
    }

    @Test
    void aWebhookIsRetriedAndGoesWithItsEndAndOneThatIsGoneEndsItsQuery() throws IOException {
        List<String> taken = new CopyOnWriteArrayList<>();
        AtomicInteger tries = new AtomicInteger();
        try (Receiver receiver = new Receiver((exchange, body) -> {
            if (exchange.getRequestURI().getPath().equals("/gone")) {
                return new Receiver.Response(410, "");
            }
            return new Receiver.Response(tries.incrementAndGet() > 2 && taken.add(body) ? 200 : 503, "");
        })) {
            market.offer("pump");
            String hook = "http://" + receiver.address();
            market.post("/subscriptions", "query", when("pump") + " UNTIL true", "hook", hook + "/in")
                    .ok();
            String gone = path(market.post("/subscriptions", "query", when("pump"), "hook", hook + "/gone"));
            market.pulse("pump");

            assertThat(market.notices(gone)).containsExactly("1 firing", "2 abandoned");
            until(() -> market.get("/hooks").list().isEmpty());
            assertThat(taken).map(Market::gist).containsExactly("1 firing", "2 fired");
        }
    }

    @Test
    void anItemOfAStreamFiresAQueryWhoseHandlerIsAProgram() {
        market.offer("oven", "stream", "ovens", "field", "hot");
        market.post("/subscriptions", "query", "SELECT alarm FROM oven WHEN on", "name", "o", "context", "bakery")
                .ok();
        market.post("/streams/ovens", "hot", true).ok();

        until(() -> server.items("alarms").equals(List.of(Map.of("for", "bakery"))));
    }

    private static HttpResponse<Stream<String>> events(String path, String lastId) {
        HttpRequest request = HttpRequest.newBuilder(server.uri(path))
                .headers("Accept", "text/event-stream", "Last-Event-ID", lastId)
                .build();
        return Server.HTTP.sendAsync(request, BodyHandlers.ofLines()).join();
    }
}
