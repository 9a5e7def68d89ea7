package dev.weir.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.TestEngine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Random nested queries on random signals, against {@link Formula}. */
class BruteForceTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
    private static final int QUERIES = 25;

    @Property(tries = 3000, seed = "10", shrinking = ShrinkingMode.OFF)
    void aReplayOfShuffledReportsIsTrueExactlyWhenTheDefinitionsSay(@ForAll long seed) {
        Random random = new Random(seed);
        boolean[][] signals = Trial.signals(random);
        Trial trial = Trial.random(random, signals);
        List<Report> reports = new ArrayList<>();
        for (int tick = 0; tick < Trial.TICKS; tick++) {
            reports.addAll(Trial.reportsAt(tick, START.plusSeconds(tick), signals, random));
        }
        Collections.shuffle(reports, random);

        Replay replay = Replay.of(trial.text(""), reports);

        List<String> told = Stream.concat(
                        replay.firings().stream().map(time -> "fire " + tick(time)),
                        replay.ended().stream().map(time -> "end " + tick(time)))
                .toList();
        assertThat(told).as(trial.text("")).isEqualTo(trial.expected(signals, 0));
        if (replay.ended().isEmpty()) {
            boolean[] values = new boolean[Trial.TICKS];
            replay.events()
                    .forEach(event -> Arrays.fill(
                            values,
                            tick(event.start()),
                            event.end().map(BruteForceTest::tick).orElse(Trial.TICKS),
                            true));
            assertThat(values).as(trial.text("")).isEqualTo(trial.values(signals, 0));
        }
    }

    @Test
    void everyRelationFiresInTheRandomQueriesAlsoOnOperandsThatAreRelationsOrFor() {
        Random random = new Random(1);
        Map<String, Integer> fired = new TreeMap<>();
        for (int i = 0; i < 3000; i++) {
            boolean[][] signals = Trial.signals(random);
            Trial trial = Trial.random(random, signals);
            boolean nested = trial.formula().operands().stream()
                    .anyMatch(operand -> operand.form().equals("FOR") || Formula.RELATIONS.contains(operand.form()));
            if (nested && trial.expected(signals, 0).stream().anyMatch(told -> told.startsWith("fire"))) {
                fired.merge(trial.formula().form(), 1, Integer::sum);
            }
        }
        assertThat(Formula.RELATIONS)
                .allSatisfy(relation -> assertThat(fired.get(relation)).isGreaterThan(5));
    }

    /** A tick is a millisecond, so many instants are open at once, and reports overtake each other within them. */
    @Property(tries = 40, seed = "11", shrinking = ShrinkingMode.OFF)
    void liveQueriesThatStartAtAnyTimeAgreeThroughCrashesAndDelayedReports(@ForAll long seed) {
        Random random = new Random(seed);
        boolean[][] signals = Trial.signals(random);
        Bench bench = new Bench("s0", "s1", "s2");
        Map<Integer, List<Report>> arriving = new HashMap<>();
        for (int tick = 0; tick < Trial.TICKS; tick++) {
            for (Report report : Trial.reportsAt(tick, bench.start.plusMillis(tick), signals, random)) {
                arriving.computeIfAbsent(tick + random.nextInt(10), none -> new ArrayList<>())
                        .add(report);
            }
        }
        Map<LiveQuery, Trial> trials = new LinkedHashMap<>();
        int[] starts =
                random.ints(QUERIES, -10, 25).map(start -> Math.max(0, start)).toArray();
        int crashAt = random.nextInt(Trial.TICKS);
        for (int tick = 0; tick < Trial.TICKS + 10; tick++) {
            bench.at(tick);
            for (int start : starts) {
                if (start == tick) {
                    subscribe(bench, Trial.random(random, signals), trials);
                }
            }
            arriving.getOrDefault(tick, List.of())
                    .forEach(report -> bench.test.engine().submit(EventQueries.REPORTS, report));
            if (tick == crashAt || random.nextInt(40) == 0) {
                bench.test.crash();
                bench.test.reopen();
            }
        }
        bench.test.crash();
        bench.at(1000).test.reopen();

        assertAgrees(bench, trials, signals);
        assertThat(bench.all(EventQueries.IRREGULARITIES)).isEmpty();
        bench.test.assertCorrect();
    }

    @Test
    void aCrashAtAnyStepLosesNoFiringAndRepeatsNone() {
        boolean[][] signals = new boolean[Formula.SIGNALS][Trial.TICKS];
        Arrays.fill(signals[0], 1, 3, true);
        Arrays.fill(signals[1], 5, 9, true);
        Formula a = new Formula("signal", List.of(), 0);
        Formula held = new Formula("FOR", List.of(new Formula("signal", List.of(), 1)), 2);
        Bench[] bench = new Bench[1];
        Map<LiveQuery, Trial> trials = new LinkedHashMap<>();
        TestEngine.crashAtEveryStep(
                () -> {
                    bench[0] = new Bench("s0", "s1");
                    trials.clear();
                    subscribe(bench[0], new Trial(new Formula("Before", List.of(a, held), 0), 9, 30, false), trials);
                    subscribe(bench[0], new Trial(new Formula("Not", List.of(a), 0), 0, -1, false), trials);
                    bench[0].report("s0", true, 1)
                            .report("s0", false, 3)
                            .report("s1", true, 5)
                            .report("s1", false, 9);
                    return bench[0].test;
                },
                test -> test.advance(Duration.ofMillis(50)),
                test -> {
                    test.advance(Duration.ofSeconds(1));
                    assertAgrees(bench[0], trials, signals);
                    assertThat(bench[0].all(EventQueries.NOTICES)).hasSize(4);
                });
    }

    private static void subscribe(Bench bench, Trial trial, Map<LiveQuery, Trial> trials) {
        trials.put(bench.queries().subscribe(Bench.DEV, "q" + trials.size(), trial.text(" ms"), ""), trial);
    }

    private static void assertAgrees(Bench bench, Map<LiveQuery, Trial> trials, boolean[][] signals) {
        List<Notice> notices = bench.all(EventQueries.NOTICES);
        trials.forEach((query, trial) -> {
            List<String> told = notices.stream()
                    .filter(notice -> notice.query() == query.id() && bench.millis(notice.time()) < Trial.TICKS)
                    .map(notice -> (notice instanceof Notice.End ? "end " : "fire ") + bench.millis(notice.time()))
                    .toList();
            assertThat(told).as(query.text()).isEqualTo(trial.expected(signals, (int) bench.millis(query.start())));
        });
    }

    private static int tick(Instant time) {
        return (int) Duration.between(START, time).toSeconds();
    }
}
