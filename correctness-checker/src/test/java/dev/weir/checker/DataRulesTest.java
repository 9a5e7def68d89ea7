package dev.weir.checker;

import static dev.weir.checker.Script.diamond;
import static dev.weir.checker.Script.reads;
import static dev.weir.checker.Script.writes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DataRulesTest {
    private static final String CASCADING = "'cascading':['t']";

    private static Script two(String order, String... fields) {
        return diamond(order, fields).admit("1", "a").admit("2", "a");
    }

    private static Script overtaken(String order, String first, String second) {
        return diamond(order)
                .admit("1", "a", first)
                .admit("2", "a", second)
                .commit("2", "a")
                .commit("1", "a");
    }

    @Test
    void orderedBatchesOfOneStreamDoNotOvertake() {
        overtaken("batch", "'key':'k'", "'key':'l'").assertBreaks("batch-order [3, 4]");
        overtaken("key", "'key':'k'", "'key':'k'").assertBreaks("batch-order [3, 4]");
        overtaken("key", "'key':'k'", "'key':'l'").assertCorrect();
        overtaken("key", "'key':null", "'key':null").assertCorrect();
        overtaken("batch", "'ordered':false", "'ordered':true").assertCorrect();
        diamond("batch")
                .admit("1", "a")
                .event("admit", "2", "'stream':'other','triggers':['a']")
                .commit("2", "a")
                .commit("1", "a")
                .assertCorrect();
    }

    @Test
    void aSerialCompositionAllowsNoPipelining() {
        two("batch").commit("1", "a b").commit("2", "a").commit("1", "b").assertCorrect();
        two("none", "'serial':true")
                .commit("1", "a b")
                .commit("2", "a")
                .commit("1", "b")
                .assertBreaks("batch-order [4, 5]");
        two("none", "'serial':true")
                .commit("1", "a")
                .commit("2", "a")
                .rollback("1")
                .compensate("1", "a")
                .assertCorrect();
    }

    @Test
    void batchOrderBindsOnlyCommitsForWhichItWasInForce() {
        two("none").commit("2", "a").composition("batch").commit("1", "a").assertCorrect();
        two("batch").commit("2", "a").composition("none").commit("1", "a").assertCorrect();
        two("batch")
                .commit("2", "a")
                .composition("none")
                .composition("batch")
                .commit("1", "a")
                .assertBreaks("batch-order [3, 4]");
    }

    @Test
    void aReadMustNameAnEarlierWriteToItsRow() {
        two("none").commit("1", "a", writes("x")).commit("2", "a", reads("x@3")).assertCorrect();
        two("none").commit("1", "a", writes("y")).commit("2", "a", reads("x@3")).assertBreaks("dirty-read [3, 4]");
        two("none").commit("1", "a", reads("x@4")).commit("2", "a", writes("x")).assertBreaks("dirty-read [3]");
        two("none")
                .commit("1", "a", "'writes':[['u','x']]")
                .commit("2", "a", reads("x@3"))
                .assertBreaks("dirty-read [3, 4]");
        two("none").commit("1", "a", reads("*@9")).assertBreaks("dirty-read [3]");
        two("none").commit("1", "a", reads("*@2"), writes("x")).assertCorrect();
    }

    @Test
    void theClassicAnomaliesAreCycles() {
        String cycle = "serializability [3, 4]";
        two("none")
                .commit("1", "a", writes("x"))
                .commit("2", "a", reads("x@0"), writes("x"))
                .assertBreaks(cycle);
        two("none")
                .commit("1", "a", writes("x y"))
                .commit("2", "a", reads("x@3 y@0"))
                .assertBreaks(cycle);
        two("none")
                .commit("1", "a", reads("y@0"), writes("x"))
                .commit("2", "a", reads("x@0"), writes("y"))
                .assertBreaks(cycle);
        two("none")
                .commit("1", "a", reads("*@2"), writes("x"))
                .commit("2", "a", reads("*@2"), writes("y"))
                .assertBreaks(cycle);
    }

    @Test
    void aStaleReadIsWrongOnlyAgainstAnOrder() {
        two("none")
                .commit("1", "a", writes("x"))
                .commit("2", "a", reads("*@0"), writes("y"))
                .assertCorrect();
        two("batch")
                .commit("1", "a", writes("x"))
                .commit("2", "a", reads("x@0"))
                .assertBreaks("serializability [3, 4]");
        two("none")
                .commit("1", "a b", writes("x"))
                .commit("1", "b d")
                .commit("1", "d", reads("x@0"))
                .assertBreaks("serializability [3, 5]");
        two("none")
                .commit("1", "a b c")
                .commit("1", "b", writes("x"))
                .commit("1", "c", reads("x@0"))
                .assertCorrect();
        two("none")
                .commit("1", "a", writes("x"))
                .rollback("1")
                .compensate("1", "a", reads("x@0"))
                .assertBreaks("serializability [3, 5]");
    }

    private static Script readBy2(String read, String... fields) {
        return two("none", fields)
                .commit("1", "a", writes("x"))
                .commit("2", "a", reads(read))
                .rollback("1")
                .rollback("2");
    }

    @Test
    void readersOfACascadingTableAreCompensatedFirst() {
        readBy2("x@3", CASCADING).compensate("1", "a").assertBreaks("cascade [3, 4, 7]");
        readBy2("x@3", CASCADING).compensate("1", "a").compensate("2", "a").assertBreaks("cascade [3, 4, 7]");
        readBy2("x@3", CASCADING).compensate("2", "a").compensate("1", "a").assertCorrect();
        readBy2("*@3", CASCADING).compensate("1", "a").assertCorrect();
        readBy2("x@3").compensate("1", "a").assertCorrect();
    }

    /** The oracle writes every dependency into a matrix, straight from the rule, and finds shortest paths. */
    @Property(tries = 3000, seed = "1")
    void theWitnessIsAShortestCycleOfTheFullDependencyMatrix(@ForAll long seed) {
        Random random = new Random(seed);
        int size = 2 + random.nextInt(7);
        boolean ordered = random.nextInt(3) == 0;
        List<Integer> admitted =
                new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.swap(admitted, random.nextInt(size), random.nextInt(size));
        Script script = diamond(ordered ? "batch" : "none");
        admitted.forEach(id -> script.admit("" + id, "a"));
        int[] written = random.ints(size, 0, 4).toArray();
        int[][] steps = new int[size][size];
        Stream.of(steps).forEach(row -> Arrays.fill(row, 99));
        for (int i = 0; i < size; i++) {
            int row = random.nextInt(5);
            boolean scan = row == 4;
            int seen = random.nextInt(i + 1) - 1;
            while (!scan && seen >= 0 && written[seen] != row) {
                seen--;
            }
            script.commit(
                    "" + i,
                    "a",
                    reads((scan ? "*" : "r" + row) + "@" + (seen < 0 ? 0 : size + 1 + seen)),
                    writes("r" + written[i]));
            for (int j = 0; j < size; j++) {
                if (j != i && (j == seen || (scan && j < seen) || (j < i && written[j] == written[i]))) {
                    steps[j][i] = 1;
                }
                boolean missed = j > seen && (scan || written[j] == row);
                if (j != i && (missed || (ordered && admitted.indexOf(i) < admitted.indexOf(j)))) {
                    steps[i][j] = 1;
                }
            }
        }
        int found = script.check().violations().stream()
                .filter(violation -> violation.rule() == Rule.SERIALIZABILITY)
                .mapToInt(violation -> violation.seq().size())
                .min()
                .orElse(99);
        assertThat(found).isEqualTo(shortestCycle(steps));
    }

    private static int shortestCycle(int[][] steps) {
        for (int via = 0; via < steps.length; via++) {
            for (int[] from : steps) {
                for (int to = 0; to < steps.length; to++) {
                    from[to] = Math.min(from[to], from[via] + steps[via][to]);
                }
            }
        }
        return IntStream.range(0, steps.length).map(i -> steps[i][i]).min().orElseThrow();
    }

    @Test
    void aVeryStaleReadOfAHotRowHasTwoWitnesses() {
        Script script = diamond("none");
        for (int id = 0; id < 30_000; id++) {
            script.admit("" + id, "a").commit("" + id, "a", reads("x@" + 2 * id + " *@" + 2 * id), writes("x"));
        }
        script.assertCorrect();
        assertThat(script.admit("late", "a")
                        .commit("late", "a", reads("x@2"), writes("x"))
                        .check()
                        .violations())
                .singleElement()
                .satisfies(violation -> assertThat(violation.seq()).hasSize(2).contains(60_002L));
    }

    @Test
    void aChainOfFiftyThousandUnitsOverflowsNoStack() {
        int last = 50_000;
        String units = IntStream.rangeClosed(0, last)
                .mapToObj(i -> "{'name':'" + i + "','order':'batch','programs':['" + i + "']}")
                .collect(Collectors.joining(","));
        String triggers = IntStream.range(0, last)
                .mapToObj(i -> "'" + i + "':['" + (i + 1) + "']")
                .collect(Collectors.joining(","));
        Script script =
                new Script().line("{'event':'composition','units':[" + units + "],'triggers':{" + triggers + "}}");
        script.admit("1", "0").commit("1", "0 1", writes("x"));
        IntStream.range(1, last).forEach(i -> script.commit("1", i + " " + (i + 1)));
        script.commit("1", "" + last, reads("x@0"));
        assertThat(script.violations(Checker.Option.SVG)).containsExactly("serializability [2, 50002]");
    }
}
