package dev.weir.scenarios;

import static dev.weir.scenarios.Common.A;
import static dev.weir.scenarios.Common.B;
import static dev.weir.scenarios.Common.IN;
import static dev.weir.scenarios.Common.MINUTE;
import static dev.weir.scenarios.Common.OUT;
import static dev.weir.scenarios.Common.composition;
import static dev.weir.scenarios.Common.logged;
import static dev.weir.scenarios.Common.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregate;
import dev.weir.Composition;
import dev.weir.Refusal;
import dev.weir.Window;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.Submission;
import dev.weir.testkit.TestEngine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WindowsTest {
    /** Joining text is associative and not commutative, so it shows the order too. */
    private static final Aggregate<String, String> JOINED = Aggregate.of(String.class, tuple -> tuple, String::concat);

    private static final Aggregate<String, Integer> SUM = Aggregate.of(Integer.class, Integer::valueOf, Integer::sum);

    private static <V> Window<String, V> told(Window<String, V> window) {
        return window.closingInto(
                OUT, closed -> closed.key() + " " + closed.start() + " " + closed.end() + " " + closed.value());
    }

    @Test
    void aWindowThatNoProgramFeedsIsNamedAsTheUserNamedIt() {
        TestEngine test = feeding(Window.tumbling("fed", 2, SUM), Options.defaults());
        for (Window<String, Integer> unfed :
                List.of(Window.tumbling("unfed", 2, SUM), Window.tumbling("unfed", Duration.ofHours(1), SUM))) {
            assertThatThrownBy(() -> test.engine().read(view -> view.current(unfed, "k")))
                    .hasMessageContainingAll("window \"unfed\"", "feeds(...)");
        }
    }

    @Test
    void aProgramAddsOnlyToTheWindowsThatItFeeds() {
        Window<String, Integer> plain = Window.tumbling("sums", 1, SUM);
        Window<String, Integer> told = told(plain);
        for (Window<String, Integer> used : List.of(told, plain)) {
            Composition composition = composition().stream(IN, A).stream(OUT, B)
                    .program(A, p -> p.emits(OUT).runs((tx, tuple) -> tx.add(used, "k", tuple)))
                    .program(B, p -> p.feeds(told).runs(Common::log))
                    .unit("all", u -> u.programs(A, B))
                    .build();
            TestEngine test = TestEngine.open(composition);
            assertThat(test.engine().submit(IN, "1").outcome().join().reason().orElseThrow())
                    .contains("may not add to the window \"sums\". Declare it with feeds(...).");
        }
    }

    private static TestEngine feeding(Window<String, ?> window, Options options) {
        return TestEngine.open(
                composition().stream(IN, A).stream(OUT, B)
                        .program(
                                A,
                                p -> p.feeds(window).stands().runs((tx, tuple) -> {
                                    if (!tx.add(window, tx.batchKey().orElse("k"), tuple) || tuple.equals("!")) {
                                        throw new Refusal("late");
                                    }
                                }))
                        .program(B, p -> p.runs(Common::log))
                        .unit("all", u -> u.programs(A, B))
                        .build(),
                options);
    }

    @Property(tries = 40, seed = "1")
    void aCountWindowEqualsTheLastTuples(
            @ForAll @IntRange(min = 1, max = 40) int panes, @ForAll @IntRange(min = 1, max = 3) int slide) {
        int size = panes * slide;
        Window<String, String> window = told(Window.sliding("w", size, slide, JOINED));
        TestEngine test = feeding(window, Options.defaults());
        StringBuilder all = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int count = 1; count <= 2 * size + 5; count++) {
            all.append((char) ('A' + count));
            test.engine().submitAll(IN, List.of("!", all.substring(count - 1)));
            if (count >= size && count % slide == 0) {
                expected.add("k " + (count - size) + " " + count + " " + all.substring(count - size));
            }
            int start = Math.max(0, ((count - 1) / slide + 1) * slide - size);
            assertThat(test.engine().<Optional<String>>read(view -> view.current(window, "k")))
                    .contains(all.substring(start));
        }
        assertThat(logged(test)).isEqualTo(expected);
    }

    @Property(tries = 60, seed = "2")
    void anEventTimeWindowHoldsTheTuplesThatCameWhileItWasOpen(
            @ForAll @IntRange(min = 1, max = 20) int panes, @ForAll long seed) {
        Random random = new Random(seed);
        long slide = 10;
        long size = panes * slide;
        long grace = random.nextInt(30);
        Window<String, Integer> window =
                told(Window.sliding("w", Duration.ofMillis(size), Duration.ofMillis(slide), SUM)
                        .byEventTime(Duration.ofMillis(grace)));
        TestEngine test = feeding(window, Options.defaults().followInputTime());
        Map<String, Integer> expected = new TreeMap<>();
        long now = 1000;
        for (int i = 0; i < 40; i++) {
            long time = i == 0 ? now : now + random.nextInt(-(int) size - 30, random.nextInt(8) == 0 ? 500 : 40);
            now = Math.max(now, time);
            String key = "k" + random.nextInt(2);
            int value = random.nextInt(1, 1000);
            boolean counted = false;
            for (long end = (time / slide + 1) * slide; end - size <= time; end += slide) {
                if (now < end + grace) {
                    expected.merge(key + " " + (end - size) + " " + end, value, Integer::sum);
                    counted = true;
                }
            }
            Engine engine = random.nextInt(10) == 0 ? test.reopen() : test.engine();
            Submission added =
                    engine.submit(IN, Batch.of(Integer.toString(value)).key(key).at(Instant.ofEpochMilli(time)));
            assertThat(outcome(added).isRefused()).isEqualTo(!counted);
        }
        test.engine().advanceTo(Instant.ofEpochMilli(now + size + grace));
        assertThat(logged(test))
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(sum -> sum.getKey() + " " + sum.getValue())
                        .toList());
        assertThat(test.engine().stats().timers()).isZero();
        test.assertFinished();
    }

    @Test
    void aSlidingLimitForgetsOldTuplesAndThenCostsNothing() {
        Window<String, Integer> spent = Window.sliding("spent", Duration.ofHours(1), MINUTE, SUM);
        TestEngine test = feeding(spent, Options.defaults());
        Supplier<Optional<Integer>> current = () -> test.engine().read(view -> view.current(spent, "k"));
        test.engine().submit(IN, "5");
        test.advance(Duration.ofMinutes(59));
        test.engine().submit(IN, "7");
        assertThat(current.get()).contains(12);
        test.advance(MINUTE);
        assertThat(current.get()).contains(7);
        test.advance(Duration.ofHours(1));
        assertThat(current.get()).isEmpty();
        assertThat(test.engine().stats().timers()).isZero();
    }
}
