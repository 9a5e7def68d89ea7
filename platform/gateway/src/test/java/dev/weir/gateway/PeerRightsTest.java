package dev.weir.gateway;

import static dev.weir.gateway.Placed.range;
import static dev.weir.gateway.Placed.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.gateway.client.Lender;
import dev.weir.gateway.client.Login;
import dev.weir.gateway.client.Protection;
import dev.weir.gateway.client.StreamPolicies;
import dev.weir.topology.Platform;
import dev.weir.topology.json.Json;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PeerRightsTest {
    private static final String UNION = "'operator':'union','deploy':{'deadline':'1h'}";

    private static TokenIssuer issuer;
    private static Server server;
    private static URI uri;
    private static Platform platform;
    private static StreamPolicies policies;
    private static Subject root;

    @BeforeAll
    static void start(@TempDir Path directory) {
        issuer = TokenIssuer.in(directory);
        server = Server.inMemory(Gateway.builder().secure(Security.builtIn(directory)), same -> same);
        uri = server.gateway().uri();
        platform = server.gateway().platform();
        policies = server.gateway().policies();
        root = Subject.of(server, issuer, "root", "admin");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static PeerProbe probe(String subject, String... scopes) throws InterruptedException {
        return new PeerProbe(uri, Subject.of(server, issuer, subject, scopes).headers()).greet(subject, 1);
    }

    private static String token(String subject, Placed node) {
        return Subject.of(server, issuer, subject, "publish:" + node.id(), "subscribe:" + node.id() + "*")
                .token();
    }

    private static Lender machine(String name, String token) {
        return Lender.builder(uri, name).login(Login.of(uri, token)).open();
    }

    private static void secure(Placed node, String... grantees) {
        policies.protect(node.input(), Protection.FORCED);
        for (String grantee : grantees) {
            policies.grant(node.input(), grantee);
            policies.grant(node.id(), grantee);
        }
    }

    private static void count(Placed node, long first, long last) {
        root.send("/streams/" + node.input(), Server.numbers(first, last)).ok();
    }

    @Test
    void aPeerIsGivenNothingUnlessItMayReadTheInputAndPublishTheOutput() throws InterruptedException {
        try (Placed node = Placed.deploy(platform, "scoped", UNION)) {
            count(node, 1, 3);
            try (PeerProbe deaf = probe("deaf", "publish:scoped", "subscribe:other")) {
                until(() -> node.info().problem().endsWith("\"deaf\" may not read \"scoped-in\"."));
                assertThat(deaf.heard).isEmpty();
            }
            try (PeerProbe mute = probe("mute", "publish:other", "subscribe:scoped-in")) {
                until(() -> node.info().problem().endsWith("\"mute\" lacks the scope publish:scoped."));
                assertThat(mute.heard).isEmpty();
            }
            try (Lender reader = machine(
                    "reader",
                    Subject.of(server, issuer, "reader", "subscribe:*").token())) {
                assertThatThrownBy(reader::await).hasMessageContaining("publish:");
            }
            try (Lender fit = machine("fit", token("fit", node))) {
                assertThat(node.sent("n", 3)).isEqualTo(range(1, 3));
            }
        }
    }

    @Test
    void securedItemsTravelEncryptedAndARevokedPeersAnswerDoesNotCount() throws InterruptedException {
        try (Placed node = Placed.deploy(platform, "secret", UNION);
                PeerProbe eve = probe("eve", "publish:secret", "subscribe:*")) {
            secure(node);
            count(node, 1, 20);
            until(() -> node.info().waiting() == 20);
            assertThat(eve.heard).isEmpty();

            secure(node, "eve", "ann");
            Map<String, Object> item = eve.next("item");
            assertThat(Json.parseObject((String) item.get("json"))).containsOnlyKeys("$encrypted");

            policies.revoke(node.input(), "eve");
            eve.answer(item, "{\"n\":-1}");
            assertThat(eve.next("forget")).containsEntry("node", "secret");
            try (Lender ann = machine("ann", token("ann", node))) {
                node.sent("n", 20);
                policies.rotate(node.input());
                count(node, 21, 40);
                assertThat(node.sent("n", 40)).isEqualTo(range(1, 40));
            }
            assertThat(eve.heard).isEmpty();
            until(() -> platform.read("$audit", 0, 1_000).stream()
                    .anyMatch(entry -> entry.item().json().contains("This peer may not read")));
        }
    }

    @Test
    void aPeerWhoseTokenExpiresLosesItsItems() throws InterruptedException {
        try (Placed node = Placed.deploy(platform, "brief", UNION);
                PeerProbe brief = new PeerProbe(
                        uri, "Authorization", "Bearer " + issuer.issue("brief", Duration.ofSeconds(2), "admin"))) {
            brief.greet("brief", 1);
            count(node, 1, 5);
            brief.next("item");
            until(() -> node.info().waiting() == 5);
            try (Lender fit = machine("fit", token("fit", node))) {
                assertThat(node.sent("n", 5)).isEqualTo(range(1, 5));
            }
        }
    }

    @Nested
    class InABrowser {
        @RegisterExtension
        final Chromium browser = new Chromium();

        @Test
        void aGranteeSignsInAndWorksOnSecuredItemsThatNoSocketShows() {
            String code = "k.createOperator(item => k.send({ said: item.word.toUpperCase() }));";
            try (Placed node = Placed.script(platform, "hushed", code, Map.of("deadline", "1m"))) {
                secure(node, "bob");
                Page page = browser.visit(uri, "/peer?workers=1&display=hushed");
                List<String> frames = new CopyOnWriteArrayList<>();
                page.onWebSocket(socket -> {
                    socket.onFrameReceived(frame -> frames.add(frame.text()));
                    socket.onFrameSent(frame -> frames.add(new String(frame.binary(), UTF_8)));
                });
                browser.named(AriaRole.TEXTBOX, "Token").fill(token("bob", node));
                page.keyboard().press("Enter");
                page.getByText("Showing what comes after").waitFor();

                root.post("/streams/" + node.input(), "word", "crème brûlée").ok();
                PlaywrightAssertions.assertThat(browser.rows("Entries")).containsText("CRÈME BRÛLÉE");
                policies.rotate(node.input());
                root.post("/streams/" + node.input(), "word", "marzipan").ok();
                PlaywrightAssertions.assertThat(browser.rows("Entries").first()).containsText("MARZIPAN");

                assertThat(frames)
                        .anyMatch(frame -> frame.contains("encryptedBy"))
                        .noneMatch(frame -> frame.matches("(?is).*marzipan.*"));
                assertThat(page.url()).doesNotContain("token");
            }
        }
    }
}
