package dev.weir.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutesTest {
    private static final Path STEPS = Path.of("src/test/resources/dev/weir/promises/tour.txt");

    /** The first has OpenAPI's fields. The others answer only in the middle of a migration, or become a WebSocket. */
    private static final List<String> PASSED_BY =
            List.of("/openapi.json", "/migrations/adopt", "/migrations/cancel", "/peers/join");

    private static Tour tour;

    @BeforeAll
    static void takeTheTour(@TempDir Path keys) throws Exception {
        tour = new Tour(keys);
        for (String line : Files.readAllLines(STEPS)) {
            if (!line.isBlank() && !line.startsWith("#")) {
                tour.take(line);
            }
        }
    }

    @AfterAll
    static void close() {
        tour.close();
    }

    @Test
    void theRoutesWithTheirScopesAndParametersAreThosePromised() throws IOException {
        Listing.compare(
                "routes", tour.operations.stream().flatMap(Operation::lines).toList());
    }

    @Test
    void theFieldsOfAnswersAreThosePromised() throws IOException {
        Listing.compare("answers", tour.fields);
    }

    @Test
    void theFieldsOfATopologyAreThosePromised() throws IOException {
        JsonNode schema = new ObjectMapper()
                .readTree(Path.of("../docs/topology.schema.json").toFile());
        Listing.compare("topology", Fields.allowedBy("topology", schema).toList());
    }

    @Test
    void theTourVisitsEveryRouteThatAnswersInJson() {
        assertThat(tour.operations)
                .filteredOn(operation -> operation.answerTypes().stream().anyMatch(type -> type.endsWith("json")))
                .filteredOn(operation -> !PASSED_BY.contains(operation.path()))
                .filteredOn(operation -> tour.visited.stream().noneMatch(operation::isSameService))
                .as("routes that need a line in promises/%s", STEPS)
                .isEmpty();
    }
}
