package dev.weir.compensation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.compensation.RollbackPlan.Undo;
import dev.weir.graph.Graph;
import java.util.List;
import org.junit.jupiter.api.Test;

class RollbackPlanTest {
    private static final Program<String> TOP = Program.of("top", String.class);
    private static final Program<String> LEFT = Program.of("left", String.class);
    private static final Program<String> RIGHT = Program.of("right", String.class);

    private static Composition.Builder fork() {
        return Composition.builder("fork")
                .program(
                        TOP,
                        p -> p.runs((tx, input) -> {}).triggers(LEFT, RIGHT).stands())
                .program(LEFT, p -> p.runs((tx, input) -> {}).stands())
                .program(RIGHT, p -> p.runs((tx, input) -> {}).stands())
                .unit("top", u -> u.programs(TOP))
                .unit("left", u -> u.programs(LEFT))
                .unit("right", u -> u.programs(RIGHT));
    }

    private static RollbackPlan planOfAll(Graph graph) {
        RollbackPlan plan = new RollbackPlan(1);
        plan.join(1);
        plan.settle(
                1,
                List.of(
                        new Undo(1, 10, graph.unit("top")),
                        new Undo(1, 20, graph.unit("left")),
                        new Undo(1, 30, graph.unit("right"))));
        return plan;
    }

    private static List<Long> ready(RollbackPlan plan) {
        return plan.ready().stream().map(Undo::seq).toList();
    }

    @Test
    void branchesGoBackSideBySideAndThenWhatTriggeredThem() {
        RollbackPlan plan = planOfAll((Graph) fork().build());
        assertThat(ready(plan)).containsExactly(30L, 20L);
        plan.compensated(20);
        assertThat(ready(plan)).containsExactly(30L);
        plan.compensated(30);
        assertThat(ready(plan)).containsExactly(10L);
        plan.compensated(10);
        assertThat(plan.isFinished()).isTrue();
    }

    @Test
    void aDeclaredOrderReplacesTheDefault() {
        assertThat(ready(planOfAll(
                        (Graph) fork().compensationOrder("top", "left", "right").build())))
                .containsExactly(10L);
    }

    @Test
    void aCascadeStopsForANewReaderAndThenGoesInDescendingCommitOrder() {
        Graph graph = (Graph) fork().build();
        RollbackPlan plan = planOfAll(graph);
        plan.join(2);
        assertThat(ready(plan)).isEmpty();
        plan.settle(2, List.of(new Undo(2, 25, graph.unit("top"))));
        for (long seq : List.of(30L, 25L, 20L, 10L)) {
            assertThat(ready(plan)).containsExactly(seq);
            plan.compensated(seq);
        }
    }

    @Test
    void aCascadeTakesInReadersOfReadersThroughAnyOfTheirUnits() {
        Lineage lineage = new Lineage();
        lineage.add(1, 10, List.of());
        lineage.add(2, 5, List.of());
        lineage.add(2, 20, List.of(10L));
        lineage.add(3, 7, List.of(5L));
        lineage.add(4, 30, List.of(9L));
        assertThat(lineage.cascade(1)).containsExactly(1L, 2L, 3L);
        assertThat(lineage.cascade(3)).containsExactly(3L);
    }
}
