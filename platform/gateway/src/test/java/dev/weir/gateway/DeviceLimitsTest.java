package dev.weir.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.weir.topology.Item;
import dev.weir.topology.Publication;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Devices that send too much, read nothing, or go away. */
class DeviceLimitsTest {
    private static final String PUBLICATIONS = "weir/publications";
    private static final List<String> LOG = new CopyOnWriteArrayList<>();
    private static Server server;
    private static URI mqtt;
    private static URI coap;

    @BeforeAll
    static void start() {
        server = Server.inMemory(
                Gateway.builder().readerPatience(Duration.ofSeconds(2)).log(LOG::add), platform -> platform);
        mqtt = server.gateway().serveMqtt(0);
        coap = server.gateway().serveCoap(0);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aClientThatAsksOnAndReadsNoAnswerIsCutOff() throws IOException {
        try (MqttProbe deaf = new MqttProbe(mqtt, 4, "deaf", true)) {
            deaf.subscribe("bulk", 0);
            for (int i = 0; i < 8; i++) {
                server.post("/streams/bulk", "{\"x\":\"" + "x".repeat(900_000) + "\"}")
                        .ok();
            }
            assertThatIOException().isThrownBy(() -> {
                for (int i = 0; i < 1_000_000; i++) {
                    deaf.publish("chatter", 1, 1 + i % 60_000, "1");
                }
            });
        }
        assertThat(LOG).anyMatch(line -> line.endsWith("It does not read its answers."));
    }

    @Test
    void pastWhatMayWaitForTheStoreMqttIsCutOffAndCoapIsToldToComeBack() throws IOException {
        server.gateway().platform().engine().pauseStream(PUBLICATIONS);
        try (MqttProbe flood = new MqttProbe(mqtt, 5, "flood", true);
                CoapProbe device = new CoapProbe()) {
            String padding = " ".repeat(399_000);
            for (int i = 0; i < 81; i++) {
                flood.publish("flood", 0, 0, "1" + padding);
            }
            assertThat((int) flood.expect(MqttProbe.DISCONNECT).body().charAt(0))
                    .isEqualTo(0x97);

            Message answer = null;
            for (int i = 0; i < 600 && !(answer instanceof Response); i++) {
                device.send(coap, device.request(CoAP.Code.POST, "flood", "1" + padding.substring(0, 60_000)));
                // The answer to a ping shows that the datagram before it has left the socket's buffer.
                device.send(coap, device.ping());
                answer = device.next();
            }
            assertThat(answer).isInstanceOfSatisfying(Response.class, busy -> {
                assertThat(busy.getCode()).isEqualTo(ResponseCode.TOO_MANY_REQUESTS);
                assertThat(busy.getOptions().getMaxAge()).isEqualTo(1);
            });
        } finally {
            server.gateway().platform().engine().resumeStream(PUBLICATIONS);
        }
    }

    @Test
    void aSessionLastsForAsLongAsVersion5Asks() throws IOException {
        String minute = "\5\21\0\0\0\74";
        try (MqttProbe client = MqttProbe.withProperties(mqtt, "brief", minute)) {
            client.subscribe("brief", 1);
        }
        try (MqttProbe client = MqttProbe.withProperties(mqtt, "brief", minute)) {
            assertThat(client.isResumed).isTrue();
            client.send(0xE0, "\0\5\21\0\0\0\1");
            assertThat(client.isCutOff()).isTrue();
        }
        assertThat(server.get("/register").body()).contains("mqtt:brief");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !server.get("/register").body().contains("mqtt:brief"));
        try (MqttProbe client = MqttProbe.withProperties(mqtt, "brief", minute)) {
            assertThat(client.isResumed).isFalse();
        }
    }

    @Test
    void anObserverWithANameResumesWhereItWas() throws IOException {
        try (CoapProbe observer = new CoapProbe()) {
            observer.ask(coap, observe(observer, "well?id=pump"));
            server.count("well", 1, 1);
            assertThat(observer.receive().getPayloadString()).contains("{\"n\":1}");
            await().until(() ->
                    server.post("/register/attach", "id=pump").body().contains("\"behind\":{}"));
        }
        server.count("well", 2, 3);
        try (CoapProbe observer = new CoapProbe()) {
            assertThat(observer.ask(coap, observe(observer, "well?id=pump")).getPayloadSize())
                    .isZero();
            assertThat(observer.receive().getPayloadString()).contains("{\"n\":2}");
            assertThat(observer.receive().getPayloadString()).contains("{\"n\":3}");
        }
    }

    @Test
    void anObserverOfAQuietStreamIsPingedAndStaysIfItAnswers() throws IOException {
        try (Server brisk = Server.inMemory(Gateway.builder().idleTimeout(Duration.ofMillis(100)), same -> same);
                CoapProbe observer = new CoapProbe()) {
            observer.ask(brisk.gateway().serveCoap(0), observe(observer, "still"));
            for (int pings = 0; pings < 2; pings++) {
                Message ping = observer.next();
                assertThat(List.of(ping.getType(), ping.getRawCode())).containsExactly(CoAP.Type.CON, 0);
            }
            brisk.gateway()
                    .platform()
                    .publish(Publication.of("still", List.of(Item.of(Instant.now(), Map.of()))))
                    .join();
            assertThat(observer.receive().getPayloadString()).contains("\"position\":1");
        }
    }

    @Test
    void aClientThatAsksForEnhancedAuthenticationIsRefused() throws IOException {
        String method = "\u0015" + MqttProbe.text("SCRAM-SHA-1");
        try (MqttProbe client = MqttProbe.withProperties(mqtt, "scram", (char) method.length() + method)) {
            assertThat(client.code).isEqualTo(0x8C);
            assertThat(client.isCutOff()).isTrue();
        }
    }

    @Test
    void aBodyInBlocksIsNotBegunWhileTooManyAreUnfinished() throws IOException {
        try (CoapProbe device = new CoapProbe()) {
            for (int body = 0; body < 500; body++) {
                assertThat(device.ask(coap, block(device, "slow/" + body, 0)).getCode())
                        .isEqualTo(ResponseCode.CONTINUE);
            }
            Request late = block(device, "slow/late", 0);
            device.send(coap, late);
            assertThat(device.ask(coap, block(device, "slow/0", 1)).getCode()).isEqualTo(ResponseCode.CHANGED);
            assertThat(device.ask(coap, late).getCode()).isEqualTo(ResponseCode.CONTINUE);
        }
    }

    /** One of two. */
    private static Request block(CoapProbe device, String path, int number) {
        Request block = device.request(CoAP.Code.POST, path, number == 0 ? "1".repeat(16) : "1");
        block.getOptions().setBlock1(0, number == 0, number);
        return block;
    }

    private static Request observe(CoapProbe observer, String path) {
        return observer.request(CoAP.Code.GET, path, "").setObserve();
    }
}
