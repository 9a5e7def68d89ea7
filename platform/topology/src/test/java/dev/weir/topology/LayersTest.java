package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.StoreLocation;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayersTest {
    @Test
    void edgesLeadOnlyOutwardAndARefusalGivesThePath() {
        try (Platform platform = Platform.builder().open(StoreLocation.memory())) {
            platform.deploy("""
                    {"id": "rings", "nodes": [
                      {"id": "inner", "operator": "union", "layer": "core", "inputs": ["in"]},
                      {"id": "middle", "operator": "union", "layer": "core-10", "inputs": ["inner"]},
                      {"id": "outer", "operator": "union", "layer": "application", "inputs": ["middle"]},
                      {"id": "beside", "operator": "union", "layer": "application-1", "inputs": ["outer"]},
                      {"id": "loose", "operator": "union", "inputs": ["inner", "outer"]}]}
                    """);
            assertThatThrownBy(() -> platform.deploy("""
                            {"id": "back", "nodes": [{"id": "n", "operator": "count", "layer": "core-2", "inputs": ["loose"]}]}
                            """))
                    .hasMessageStartingWith(
                            "$.nodes[0].inputs[0]: items would go inward, from application-1 to core-2 (outer -> loose -> n).");
            assertThatThrownBy(() -> platform.bind(new Binding("middle", "inner", "", false, true)))
                    .hasMessageContaining("from core-10 to core-1 (middle -> inner)");
            assertThatThrownBy(() -> platform.add("x", Map.of("id", "x", "operator", "union", "layer", "edge")))
                    .hasMessageStartingWith("$.layer: expected core or application");
            assertThat(platform.topologies()).containsOnlyKeys("rings");
        }
    }
}
