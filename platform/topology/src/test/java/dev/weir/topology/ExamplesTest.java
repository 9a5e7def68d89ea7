package dev.weir.topology;

import static dev.weir.topology.Bench.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    private static final Path EXAMPLES = Path.of("../../examples");

    private static Bench bench;

    @BeforeAll
    static void deployBoth() throws IOException {
        bench = Bench.inMemory();
        bench.platform.deploy(Files.readString(EXAMPLES.resolve("lighting.json")));
        bench.platform.deploy(Files.readString(EXAMPLES.resolve("thermostat.json")));
    }

    @AfterAll
    static void close() {
        assertThat(bench.platform.nodes()).allMatch(node -> node.failed() == 0);
        bench.close();
    }

    private static List<Entry> kept(String node) {
        return bench.platform.query(node, Query.ALL);
    }

    @Test
    void theLampGoesOnInTheDarkAndOffInDaylight() {
        await().atMost(Bench.PATIENCE).until(() -> !kept("switch-off").isEmpty());

        assertThat(kept("switch-on"))
                .isNotEmpty()
                .allMatch(entry -> entry.item().number("light") < 300);
        assertThat(kept("switch-off")).allMatch(entry -> entry.item().number("light") > 600);
        assertThat(kept("light-readings")).isNotEmpty();
    }

    @Test
    void eachRoomsHeaterFollowsItsAverageInCelsius() {
        await().atMost(Bench.PATIENCE).untilAsserted(() -> {
            assertThat(field(kept("decision"), "on")).contains(true, false);
            assertThat(field(kept("decision"), "id")).contains("kitchen", "bedroom");
            assertThat(bench.platform.node("heater").received()).isGreaterThan(2);
        });

        assertThat(kept("decision"))
                .allSatisfy(entry -> assertThat(entry.item().number("average"))
                        .isBetween(15.0, 26.0)
                        .matches(average -> entry.item().get("on").equals(true) ? average < 19.5 : average >= 19.5));
    }
}
