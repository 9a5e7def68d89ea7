package dev.weir.gateway;

import static dev.weir.gateway.Market.path;
import static dev.weir.gateway.Market.until;
import static dev.weir.gateway.Market.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.query.EventQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may do what in the catalog of a server that asks for tokens. */
class QueryRightsTest {
    private static final String PROVIDER = "publish:$catalog";
    private static final String DEVELOPER = "subscribe:$catalog";

    private static TokenIssuer issuer;
    private static Server server;

    @BeforeAll
    static void start(@TempDir Path directory) {
        issuer = TokenIssuer.in(directory);
        server = Server.inMemory(
                Gateway.builder()
                        .secure(Security.builtIn(directory))
                        .queries(EventQueries.defaults().handler(QueriesTest.ALARM)),
                platform -> platform.allowHost("127.0.0.1").extend(QueriesTest.ALARMS));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void onlyItsProviderOrAnAdministratorChangesAThingOrReportsForIt() {
        as("acme", PROVIDER).offer("door");
        Market rival = as("rival", PROVIDER);
        Market device = as("acme", "publish:$catalog/door");
        rival.offer("gate");

        assertThat(rival.feed("door").error(403)).contains("belongs to \"acme\"");
        rival.post("/catalog/things", "name", "DOOR").error(403);
        rival.delete("/catalog/things/door").error(403);
        rival.delete("/catalog/providers/acme").error(403);
        report(rival, "door").error(403);
        report(as("rival", "publish:$catalog/door"), "door").error(403);
        report(as("acme", DEVELOPER, "publish:*"), "door").error(403);
        device.delete("/catalog/things/door").error(403);
        assertThat(rival.service("door")).doesNotContainKey("reported");

        report(device, "door").ok();
        as("root", "admin").delete("/catalog/things/door").ok();
    }

    @Test
    void aSubscriptionAndAStoredQueryAreTheirOwnersAndAProgramNeedsTheScopeDeploy() {
        as("acme", PROVIDER).offer("lamp");
        Market ann = as("ann", DEVELOPER);
        Market bob = as("bob", DEVELOPER, "subscribe:*");
        String anns = ann.subscribe("lamp", "mine");
        ann.post("/queries", "name", "alarming", "query", "SELECT ALARM FROM lamp WHEN on")
                .ok();

        assertThat(bob.get("/subscriptions").list()).isEmpty();
        bob.get(anns + "?follow=false").error(404);
        bob.get("/streams/$private" + anns + "?follow=false").error(403);
        bob.delete(anns).error(404);
        bob.delete("/queries/alarming").error(403);
        assertThat(bob.subscribe("lamp", "mine")).isNotEqualTo(anns);
        assertThat(bob.post("/subscriptions", "stored", "alarming").error(403)).contains("scope deploy");
        as("bob", DEVELOPER, "deploy")
                .post("/subscriptions", "stored", "alarming")
                .ok();

        as("root", "admin").delete(anns).ok();
        assertThat(ann.notices(anns)).containsExactly("1 unsubscribed");
    }

    @Test
    void aServiceGivesNoRightToItsStreamAndItsUrlIsItsProvidersSecret() {
        Market acme = as("acme", PROVIDER, "subscribe:beds");
        Market ann = as("ann", DEVELOPER);
        acme.offer("bed");
        String early = ann.subscribe("bed", "early");
        as("acme", PROVIDER).feed("bed", "stream", "beds").error(403);
        acme.feed("bed", "stream", "beds").ok();

        assertThat(ann.notices(early)).containsExactly("1 feed-changed");
        assertThat(ann.service("bed")).doesNotContainKeys("state", "reported");
        ann.post("/subscriptions", "query", when("bed")).error(403);
        String allowed = as("ann", DEVELOPER, "subscribe:beds").subscribe("bed", "allowed");
        ann.get(allowed + "?follow=false").error(403);

        acme.feed("bed", "url", server.uri("/?key=k").toString()).ok();
        assertThat(acme.service("bed")).containsKey("url");
        assertThat(ann.service("bed")).containsKey("connection").doesNotContainKey("url");
    }

    @Test
    void aSecuredStreamNeedsItsOwnersGrantWhoeverOffersItAndARevocationEndsEachSubscription() throws IOException {
        List<String> posted = new CopyOnWriteArrayList<>();
        try (Receiver receiver =
                new Receiver((exchange, body) -> new Receiver.Response(posted.add(body) ? 200 : 500, ""))) {
            Market owner = as("olga", "publish:safe", "subscribe:safe");
            Market vic = as("vic", PROVIDER, "subscribe:*", "deploy");
            Market wes = as("wes", DEVELOPER, "subscribe:*");
            owner.post("/streams/safe", "state", false).ok();
            vic.offer("early", "stream", "safe");
            String before = wes.subscribe("early", "before");
            owner.post("/policy/protect", "stream", "safe", "as", "secured").ok();
            assertThat(endOf(wes, before)).isEqualTo(Map.of("reason", "revoked", "position", 1L));
            vic.feed("early", "stream", "safe", "field", "other").error(403);
            vic.post("/subscriptions", "query", when("early")).error(403);
            assertThat(vic.service("early")).doesNotContainKey("state");

            owner.post("/policy/grant", "stream", "safe", "subject", "vic").ok();
            wes.post("/subscriptions", "query", when("early")).error(403);
            String hooked =
                    path(vic.post("/subscriptions", "query", when("early"), "hook", "http://" + receiver.address()));
            String once = path(vic.post("/subscriptions", "query", when("early") + " UNTIL true", "name", "once"));
            owner.post("/streams/safe", "state", true).ok();
            assertThat(vic.get(once).ok().body().lines()).hasSize(2).allMatch(line -> line.contains("$encrypted"));
            until(() -> posted.size() == 1);

            owner.post("/policy/revoke", "stream", "safe", "subject", "vic").ok();
            assertThat(vic.get("/subscriptions").list()).isEmpty();
            vic.get(hooked).error(403);
            until(() -> posted.size() == 2
                    && as("root", "admin").get("/hooks").list().isEmpty());
            assertThat(posted.get(0)).contains("$encrypted").doesNotContain("firing");
            assertThat(Market.gist(posted.get(1))).endsWith("revoked");
        }
    }

    private static Object endOf(Market client, String subscription) {
        String status = subscription.replace("/subscriptions/", "/subscriptions?id=");
        until(() -> client.get(status).list().get(0).containsKey("end"));
        return client.get(status).list().get(0).get("end");
    }

    private static Server.Answer report(Market client, String thing) {
        return client.post("/catalog/reports", "thing", thing, "service", "on", "state", true);
    }

    private static Market as(String subject, String... scopes) {
        return new Market(server, "Authorization", "Bearer " + issuer.issue(subject, Duration.ofHours(1), scopes));
    }
}
