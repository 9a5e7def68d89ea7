package dev.weir.scenarios;

import static dev.weir.scenarios.Common.MINUTE;
import static dev.weir.scenarios.Common.OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregate;
import dev.weir.Composition;
import dev.weir.Gather;
import dev.weir.Join;
import dev.weir.Program;
import dev.weir.Schedule;
import dev.weir.Source;
import dev.weir.Type;
import dev.weir.Window;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.Output;
import dev.weir.engine.Stats;
import dev.weir.testkit.TestEngine;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTimeTest {
    record Reading(String device, long time, long amount) {}

    private static final Source<Reading> READINGS = Source.of("readings", Reading.class)
            .keyedBy(Reading::device)
            .timedBy(reading -> Instant.ofEpochMilli(reading.time()));
    private static final Program<Reading> ADD = Program.of("add", Reading.class);
    private static final Aggregate<Reading, Long> SUM = Aggregate.sum(Reading::amount);
    private static final Window<Reading, Long> SECONDS =
            Window.tumbling("sums", Duration.ofSeconds(1), SUM).byEventTime(Duration.ZERO);

    private static <A> Window<Reading, A> told(Window<Reading, A> window) {
        return window.closingInto(OUT, closed -> closed.key() + " " + closed.start() + " " + closed.value());
    }

    private static Composition.Builder feeding(Window<Reading, ?> window) {
        return Composition.builder("fleet").stream(READINGS, ADD)
                .program(
                        ADD,
                        p -> p.feeds(window)
                                .runs((tx, reading) -> tx.add(window, reading.device(), reading))
                                .compensatedBy((tx, reading) -> {}));
    }

    private static long send(TestEngine test, String device, long time, long amount) {
        return test.engine()
                .submit(READINGS, new Reading(device, time, amount))
                .accepted()
                .join();
    }

    private static List<String> out(TestEngine test) {
        return test.engine().outputs(OUT, 0, 10_000).outputs().stream()
                .map(Output::value)
                .toList();
    }

    @Test
    void aProducerThatCatchesUpAfterQuietFindsItsLaterWindowsOpen() {
        Source<Reading> late = Source.of("late", Reading.class);
        TestEngine test = TestEngine.open(feeding(told(SECONDS.lateInto(late))).build());
        send(test, "a", 1500, 1);
        test.advance(MINUTE);
        send(test, "a", 1999, 2);
        send(test, "a", 2000, 4);
        test.advance(MINUTE);

        assertThat(out(test)).containsExactly("a 1000 1", "a 2000 4");
        assertThat(test.engine().outputs(late, 0, 10).outputs())
                .extracting(Output::value)
                .containsExactly(new Reading("a", 1999, 2));
        Stats.OfWindow stats = test.engine().stats().windows().get(0);
        assertThat(stats.late()).isEqualTo(1);
        assertThat(stats.watermark()).contains(Instant.ofEpochMilli(3000));
    }

    @Test
    void aSourcesHoldKeepsWindowsOpenThroughARestartAndTheHealthNamesIt() {
        TestEngine test = TestEngine.open(feeding(told(SECONDS)).build());
        test.engine().holdWatermark(READINGS, "file", Instant.ofEpochMilli(1200));
        send(test, "a", 1100, 1);
        send(test, "a", 9000, 2);
        test.reopen();
        test.advance(MINUTE.multipliedBy(2));
        assertThat(test.engine().health().problems())
                .singleElement()
                .asString()
                .contains("Window \"sums\"", "stream \"readings\"");

        send(test, "a", 1200, 4);
        test.engine().releaseWatermark(READINGS, "file");
        assertThat(out(test)).containsExactly("a 1000 5");
        assertThat(test.engine().health().problems()).isEmpty();
    }

    @Test
    void aQuietShorterThanTheGapMakesNoTupleLateWithOrWithoutBacklog() {
        for (boolean backlog : List.of(false, true)) {
            Window<Reading, Long> sessions = Window.sessions("visits", Duration.ofSeconds(10), SUM)
                    .byEventTime(Duration.ZERO)
                    .standing();
            TestEngine test = TestEngine.open(feeding(told(sessions)).build());
            long now = test.now().toEpochMilli();
            if (backlog) {
                test.engine().pauseStream("readings");
            }
            send(test, "a", now - 8000, 1);
            send(test, "b", now, 2);
            test.advance(Duration.ofSeconds(3));
            send(test, "b", now + 1000, 4);
            test.engine().resumeStream("readings");
            test.advance(Duration.ofSeconds(9));
            assertThat(out(test)).containsExactly("a " + (now - 8000) + " 1", "b " + now + " 6");
        }
    }

    @Test
    void aStreamAtItsCapIsNotQuiet() {
        TestEngine test = TestEngine.open(
                feeding(told(SECONDS)).build(), Options.defaults().maxUnfinished(1));
        test.engine().pauseStream("readings");
        send(test, "a", 1100, 1);
        test.advance(MINUTE);
        test.engine().resumeStream("readings");
        send(test, "a", 1200, 2);
        test.advance(MINUTE);
        assertThat(out(test)).containsExactly("a 1000 3");
    }

    @Test
    void aTupleThatIsBeingGatheredKeepsItsWindowOpen() {
        Window<Reading, Long> window = told(SECONDS);
        Program<List<Reading>> addAll = Program.of("add all", Type.listOf(Reading.class));
        TestEngine test = TestEngine.open(Composition.builder("fleet").stream(READINGS, Gather.count(2), addAll)
                .program(
                        addAll,
                        p -> p.feeds(window)
                                .runs((tx, readings) ->
                                        readings.forEach(reading -> tx.add(window, reading.device(), reading))))
                .build());
        send(test, "a", 1100, 1);
        send(test, "b", 5000, 2);
        send(test, "b", 5001, 2);
        send(test, "a", 1200, 1);
        test.advance(MINUTE);
        assertThat(out(test)).containsExactly("a 1000 2", "b 5000 4");
    }

    @Test
    void aTimeFarAheadMovesNoWatermarkAndCountsInItsOwnWindow() {
        Options limited = Options.defaults().maxAhead(MINUTE);
        TestEngine test = TestEngine.open(feeding(told(SECONDS)).build(), limited);
        long now = test.now().toEpochMilli();
        long later = now + Duration.ofHours(1).toMillis();
        send(test, "wrong", later, 1);
        send(test, "right", now, 2);
        test.advance(MINUTE);
        assertThat(out(test)).containsExactly("right " + now + " 2");
        test.advance(Duration.ofHours(1));
        assertThat(out(test)).endsWith("wrong " + later + " 1");

        TestEngine following = TestEngine.open(feeding(SECONDS).build(), limited.followInputTime());
        assertThatThrownBy(() -> send(following, "wrong", later, 1))
                .hasMessageContainingAll("ahead of the wall clock", "maxAhead");
    }

    @Test
    void eachKeyMayHaveItsOwnWatermarkAndWaitsForItsBacklog() {
        TestEngine test =
                TestEngine.open(feeding(told(SECONDS.watermarkPerKey())).build());
        send(test, "ahead", 9000, 1);
        send(test, "behind", 1000, 2);
        send(test, "behind", 2000, 4);
        assertThat(out(test)).containsExactly("behind 1000 2");

        test.engine().pauseStream("readings");
        send(test, "behind", 2500, 8);
        test.advance(MINUTE);
        test.engine().resumeStream("readings");
        test.advance(MINUTE);
        assertThat(out(test)).containsExactlyInAnyOrder("behind 1000 2", "behind 2000 12", "ahead 9000 1");
    }

    @Test
    void aWindowOfWindowsWaitsForAllOfThem() {
        for (Options options : List.of(Options.defaults(), Options.defaults().followInputTime())) {
            Source<Long> seconds = Source.of("seconds", Long.class);
            Program<Long> total = Program.of("total", Long.class);
            Window<Long, Long> busiest = Window.tumbling(
                            "busiest", Duration.ofSeconds(3), Aggregate.<Long, Long>max(Long.class, sum -> sum))
                    .byEventTime(Duration.ZERO)
                    .closingInto(OUT, closed -> closed.start() + " " + closed.value());
            TestEngine test = TestEngine.open(
                    feeding(SECONDS.byEventTime(Duration.ofMillis(500)).closingInto(seconds, Window.Closed::value))
                            .stream(seconds, total)
                            .program(total, p -> p.feeds(busiest).runs((tx, sum) -> tx.add(busiest, "", sum)))
                            .build(),
                    options);
            send(test, "a", 3100, 1);
            send(test, "a", 5900, 2);
            send(test, "a", 6400, 4);
            send(test, "a", 5950, 8);
            assertThat(out(test)).isEmpty();
            send(test, "a", 6600, 16);
            assertThat(out(test)).containsExactly("3000 10");
        }
    }

    private static final Source<String> LINES = Source.of("lines", String.class);
    private static final Program<String> PARSE = Program.of("parse", String.class);

    /** Lines have no time of their own. Each gives the time of a reading. */
    private static Composition.Builder parsing(Window<Reading, ?> window) {
        return feeding(window)
                .program(
                        PARSE,
                        p -> p.emits(READINGS)
                                .runs((tx, line) -> tx.emit(READINGS, new Reading("a", Long.parseLong(line), 1))));
    }

    @Test
    void oldReadingsThatAProgramParsesAreNotLateEvenAfterQuietOrARestart() {
        for (boolean invoked : List.of(false, true)) {
            Composition.Builder fleet = parsing(told(SECONDS));
            TestEngine test = TestEngine.open((invoked ? fleet : fleet.stream(LINES, PARSE)).build());
            Consumer<String> give = line -> {
                if (invoked) {
                    test.engine().invoke(PARSE, line);
                } else {
                    test.engine().submit(LINES, line);
                }
            };
            test.advance(MINUTE);
            List.of("1100", "1200", "2100").forEach(give);
            assertThat(out(test)).containsExactly("a 1000 2");

            test.advance(MINUTE);
            test.reopen();
            List.of("2200", "3100").forEach(give);
            test.advance(MINUTE);
            assertThat(out(test)).containsExactly("a 1000 2", "a 2000 1", "a 3000 1");
        }
    }

    @Test
    void oldReadingsThatATimerFetchesAreNotLateAndTheirLastWindowCloses() {
        Program<Long> poll = Program.of("poll", Long.class);
        TestEngine test = TestEngine.open(feeding(told(SECONDS))
                .program(
                        poll,
                        p -> p.emits(READINGS).schedules(poll).runs((tx, page) -> {
                            if (page > 0 && page < 4) {
                                tx.emit(READINGS, new Reading("a", page * 600, 1));
                            }
                            tx.schedule(poll, "", page + 1, Schedule.after(Duration.ofMillis(300)));
                        }))
                .build());
        test.engine().invoke(poll, 0L);
        test.advance(Duration.ofSeconds(5));
        assertThat(out(test)).containsExactly("a 0 1", "a 1000 2");
    }

    @Test
    void aParsedStreamThatFallsSilentDoesNotKeepTheWindowsOfABusyOneOpen() {
        Source<Reading> direct =
                Source.of("direct", Reading.class).timedBy(reading -> Instant.ofEpochMilli(reading.time()));
        TestEngine test = TestEngine.open(
                parsing(told(SECONDS)).stream(LINES, PARSE).stream(direct, ADD).build());
        long start = test.now().toEpochMilli();
        test.engine().submit(LINES, Long.toString(start));
        for (int tick = 0; tick < 10; tick++) {
            test.engine().submit(direct, new Reading("b", test.now().toEpochMilli(), 1));
            test.advance(Duration.ofMillis(500));
        }
        assertThat(out(test)).contains("a " + start + " 1", "b " + (start + 3000) + " 2");
    }

    private static final Source<Long> COMMANDS =
            Source.of("commands", Long.class).timedBy(Instant::ofEpochMilli);
    private static final Source<Long> ACKS = Source.of("acks", Long.class).timedBy(Instant::ofEpochMilli);

    /** An ack may come up to 100 ms after its command. */
    private static TestEngine answering() {
        Program<Long> sent = Program.of("sent", Long.class);
        Program<Long> answered = Program.of("answered", Long.class);
        Join<Long, Long> join = Join.of(
                        "answers", Long.class, Long.class, Duration.ZERO, Duration.ofMillis(100), Duration.ZERO)
                .pairsInto(OUT, (command, ack) -> "answered after " + (ack - command));
        return TestEngine.open(Composition.builder("answers").stream(COMMANDS, sent).stream(ACKS, answered)
                .program(sent, p -> p.feeds(join.left()).runs((tx, time) -> tx.add(join.left(), "k", time)))
                .program(answered, p -> p.feeds(join.right()).runs((tx, time) -> tx.add(join.right(), "k", time)))
                .build());
    }

    @Test
    void aSparseStreamIsNotPushedAheadOfABusyOneInABackfill() {
        TestEngine test = answering();
        for (long time = 1000; time <= 6000; time += 1000) {
            test.advance(Duration.ofMillis(500));
            test.engine().submit(COMMANDS, time);
        }
        test.engine().submit(ACKS, 6050L);
        assertThat(out(test)).containsExactly("answered after 50");
    }

    @Test
    void backlogDoesNotChangeWhatIsLateOnAQuietSideOfAJoin() {
        for (boolean backlog : List.of(false, true)) {
            TestEngine test = answering();
            long start = test.now().toEpochMilli();
            if (backlog) {
                test.engine().pauseStream("commands");
            }
            for (int tick = 0; tick < 6; tick++) {
                test.engine().submit(COMMANDS, test.now().toEpochMilli());
                test.advance(Duration.ofMillis(tick < 5 ? 500 : 10));
            }
            test.engine().submitAll(ACKS, List.of(start + 20, start + 2530));
            test.engine().resumeStream("commands");
            assertThat(out(test)).containsExactly("answered after 30");
        }
    }

    @Test
    void aCalendarDayFollowsDaylightSaving() {
        ZoneId zone = ZoneId.of("Europe/Amsterdam");
        for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS)) {
            TestEngine test = TestEngine.open(feeding(Window.calendar("hours", unit, zone, SUM)
                            .byEventTime(Duration.ZERO)
                            .closingInto(
                                    OUT,
                                    closed -> Instant.ofEpochMilli(closed.start())
                                                    .atZone(zone)
                                                    .toLocalDateTime() + " " + closed.value()))
                    .build());
            long first =
                    ZonedDateTime.of(2023, 10, 1, 0, 0, 0, 0, zone).toInstant().toEpochMilli();
            test.engine()
                    .submitAll(
                            READINGS,
                            IntStream.range(0, 800)
                                    .mapToObj(hour -> new Reading("a", first + hour * 3_600_000L, 1))
                                    .toList());
            assertThat(out(test))
                    .contains(
                            switch (unit) {
                                case DAYS -> "2023-10-29T00:00 25";
                                case WEEKS -> "2023-10-23T00:00 169";
                                default -> "2023-10-01T00:00 745";
                            });
        }
    }

    @Test
    void aRollbackTakesItsTuplesOutOfOpenWindowsUnlessTheyStand() {
        Window<Reading, Long> sliding = Window.sliding("sums", Duration.ofSeconds(4), Duration.ofSeconds(1), SUM)
                .byEventTime(Duration.ZERO);
        TestEngine test = TestEngine.open(feeding(told(sliding)).build());
        long first = send(test, "a", 4000, 1);
        send(test, "a", 5000, 2);
        long straggler = send(test, "a", 4500, 4);
        long alone = send(test, "b", 5000, 8);
        List.of(first, straggler, alone)
                .forEach(id -> test.engine().rollback(id).join());
        test.advance(MINUTE);
        assertThat(out(test)).containsExactly("a 1000 1", "a 2000 2", "a 3000 2", "a 4000 2", "a 5000 2");

        Window<Reading, Long> highest = Window.tumbling("highest", MINUTE, Aggregate.max(Long.class, Reading::amount));
        assertThatThrownBy(feeding(highest)::build)
                .hasMessageContainingAll("window \"highest\"", "inverse", "standing()");
        TestEngine standing = TestEngine.open(feeding(told(highest.standing())).build());
        standing.engine().rollback(send(standing, "a", 0, 7)).join();
        standing.advance(MINUTE);
        assertThat(out(standing)).singleElement().asString().endsWith(" 7");
    }

    @Test
    void aResizedWindowCarriesOnWhereItsPanesAllow() {
        TestEngine test =
                TestEngine.open(feeding(told(SECONDS.byEventTime(MINUTE))).build());
        send(test, "a", 4000, 1);
        send(test, "a", 5000, 2);
        Window<Reading, Long> odd =
                Window.tumbling("sums", Duration.ofMillis(1500), SUM).byEventTime(MINUTE);
        assertThatThrownBy(() -> test.engine().evolve(feeding(odd).build()))
                .hasMessageContainingAll("window \"sums\"", "dropWindow(\"sums\")");

        test.engine()
                .evolve(feeding(told(Window.sliding("sums", Duration.ofSeconds(4), Duration.ofSeconds(2), SUM)
                                .byEventTime(MINUTE)))
                        .build());
        send(test, "a", 6000, 4);
        test.advance(MINUTE.multipliedBy(2));
        assertThat(out(test)).containsExactly("a 2000 3", "a 4000 7", "a 6000 4");

        send(test, "a", 60_000, 1);
        test.reopen(feeding(told(odd)).changes(c -> c.dropWindow("sums")).build());
        test.advance(MINUTE.multipliedBy(2));
        assertThat(out(test)).hasSize(3);
    }

    @Test
    void aRollbackAfterAResizeTakesOutOnlyWhatTheWindowTookOver() {
        Duration second = Duration.ofSeconds(1);
        assertThat(List.of(
                        rolledBackAfterResizing(
                                SECONDS,
                                Window.tumbling("sums", second.multipliedBy(3), SUM)
                                        .byEventTime(Duration.ZERO)),
                        rolledBackAfterResizing(
                                SECONDS.watermarkPerKey(),
                                Window.tumbling("sums", second.multipliedBy(3), SUM)
                                        .byEventTime(Duration.ZERO)
                                        .watermarkPerKey()),
                        rolledBackAfterResizing(Window.tumbling("sums", 1, SUM), Window.tumbling("sums", 4, SUM)),
                        rolledBackAfterResizing(
                                Window.sliding("sums", second.multipliedBy(2), second, SUM)
                                        .byEventTime(Duration.ZERO),
                                Window.sliding("sums", second.multipliedBy(3), second, SUM)
                                        .byEventTime(Duration.ZERO))))
                .containsExactly(
                        List.of("a 3000 12"),
                        List.of("a 3000 12"),
                        List.of("a 0 12"),
                        List.of("a 3000 12", "a 4000 12", "a 5000 12"));
    }

    /** What closes after a resize and a rollback of the first of three readings, and of the second. A fourth comes last. */
    private static List<String> rolledBackAfterResizing(Window<Reading, Long> before, Window<Reading, Long> after) {
        TestEngine test = TestEngine.open(feeding(told(before)).build());
        List<Long> undone = List.of(send(test, "a", 4000, 100), send(test, "a", 5000, 2));
        send(test, "a", 5001, 4);
        int closed = out(test).size();
        test.engine().evolve(feeding(told(after)).build());
        undone.forEach(id -> test.engine().rollback(id).join());
        send(test, "a", 5002, 8);
        test.advance(MINUTE);
        return out(test).stream().skip(closed).toList();
    }

    @Test
    void aResultAtWhichTheOutletThrowsIsKeptAndHoldsUpNoOtherKey() {
        AtomicBoolean broken = new AtomicBoolean(true);
        TestEngine test = TestEngine.open(feeding(SECONDS.closingInto(OUT, closed -> {
                    if (broken.get() && closed.key().equals("k7")) {
                        throw new IllegalStateException("no such device");
                    }
                    return closed.key();
                }))
                .build());
        test.engine()
                .submitAll(
                        READINGS,
                        IntStream.range(0, 2000)
                                .mapToObj(key -> new Reading("k" + key, 0, 1))
                                .toList());
        test.advance(MINUTE);
        assertThat(out(test)).hasSize(1999);

        broken.set(false);
        test.engine().resubmit(test.engine().failures().get(0).id());
        assertThat(out(test)).hasSize(2000).endsWith("k7");
    }

    @Test
    void aSumThatOverflowsOnlyAsItsWindowClosesHoldsUpNoOtherKey() {
        Window<Reading, Long> window = Window.sliding("sums", Duration.ofSeconds(2), Duration.ofSeconds(1), SUM)
                .byEventTime(Duration.ZERO);
        TestEngine test = TestEngine.open(feeding(told(window)).build());
        send(test, "a", 0, Long.MAX_VALUE);
        send(test, "a", 1000, 1);
        send(test, "b", 1000, 2);
        test.advance(MINUTE);
        assertThat(out(test)).containsExactlyInAnyOrder("a -1000 " + Long.MAX_VALUE, "a 1000 1", "b 0 2", "b 1000 2");
        assertThat(test.engine().failures()).singleElement().asString().contains("overflow");
    }

    @ParameterizedTest
    @CsvSource({"false, 1500", "true, 1500", "false, 500", "true, 500"})
    void summariesThatCannotBeMergedAreKeptUntilTheyCan(boolean withAction, long secondAt) {
        AtomicBoolean broken = new AtomicBoolean(true);
        Aggregate<Reading, Long> sum = Aggregate.of(Long.class, Reading::amount, (one, other) -> {
            if (broken.get() && one + other > 100) {
                throw new IllegalStateException("too much");
            }
            return one + other;
        });
        Window<Reading, Long> plain = Window.sliding("sums", Duration.ofSeconds(3), Duration.ofSeconds(1), sum)
                .byEventTime(Duration.ZERO)
                .standing();
        Window<Reading, Long> window = withAction
                ? plain.closingWith(
                        (tx, closed) -> tx.emit(OUT, closed.key() + " " + closed.start() + " " + closed.value()))
                : told(plain);
        TestEngine test = TestEngine.open(Composition.builder("fleet").stream(READINGS, ADD)
                .program(
                        ADD,
                        p -> p.feeds(window)
                                .emits(OUT)
                                .runs((tx, reading) -> tx.add(window, reading.device(), reading)))
                .build());
        send(test, "a", 0, 60);
        send(test, "b", 1000, 1);
        // At 500 it is too late for its first window.
        send(test, "a", secondAt, 70);
        test.advance(MINUTE);
        assertThat(out(test))
                .filteredOn(line -> line.startsWith("b"))
                .containsExactly("b -1000 1", "b 0 1", "b 1000 1");

        test.reopen();
        broken.set(false);
        test.engine().resubmit(test.engine().failures().get(0).id());
        List<String> expected = new ArrayList<>(List.of("a -2000 60", "a -1000 130", "a 0 130"));
        if (secondAt >= 1000) {
            expected.add("a 1000 70");
        }
        assertThat(out(test)).filteredOn(line -> line.startsWith("a")).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(test.engine().stats().tables())
                .filteredOn(table -> table.name().matches(".*(panes|stragglers|unsent|closings)"))
                .hasSize(4)
                .allMatch(table -> table.rows() == 0);
    }

    @Test
    void theReadyMadeAggregatesSumUp() {
        Aggregate<Reading, Aggregate.Mean> mean = Aggregate.mean(Reading::amount);
        Map<Aggregate<Reading, ?>, String> expected = Map.of(
                Aggregate.count(),
                "3",
                mean,
                "Mean[sum=12.0, count=3]",
                Aggregate.min(Long.class, Reading::amount),
                "1",
                Aggregate.top(2, Reading.class, Comparator.comparingLong(Reading::amount)),
                List.of(new Reading("a", 0, 7), new Reading("a", 0, 4)).toString());
        expected.forEach((aggregate, summary) -> {
            TestEngine test = TestEngine.open(
                    feeding(told(Window.tumbling("three", 3, aggregate).standing()))
                            .build());
            List.of(4, 1, 7).forEach(amount -> send(test, "a", 0, amount));
            assertThat(out(test)).containsExactly("a 0 " + summary);
        });
    }

    @Test
    void aJoinEmitsTheLateTuplesOfEachSide() {
        Source<Long> times = Source.of("times", Long.class).timedBy(Instant::ofEpochSecond);
        List<Source<Long>> late = List.of(Source.of("late left", Long.class), Source.of("late right", Long.class));
        Program<Long> add = Program.of("add", Long.class);
        Join<Long, Long> join = Join.of("join", Long.class, Long.class, Duration.ZERO, Duration.ZERO, Duration.ZERO)
                .lateInto(late.get(0), late.get(1));
        Engine engine = TestEngine.open(Composition.builder("join").stream(times, add)
                        .program(
                                add,
                                p -> p.feeds(join.left(), join.right())
                                        .runs((tx, time) ->
                                                tx.add(time % 2 == 0 ? join.left() : join.right(), "k", time)))
                        .build())
                .engine();

        engine.submitAll(times, List.of(10L, 4L, 5L, 11L));

        assertThat(engine.outputs(late.get(0), 0, 9).outputs())
                .extracting(Output::value)
                .containsExactly(4L);
        assertThat(engine.outputs(late.get(1), 0, 9).outputs())
                .extracting(Output::value)
                .containsExactly(5L);
    }
}
