package dev.weir.scenarios;

import static dev.weir.scenarios.Common.A;
import static dev.weir.scenarios.Common.B;
import static dev.weir.scenarios.Common.C;
import static dev.weir.scenarios.Common.IN;
import static dev.weir.scenarios.Common.LOG;
import static dev.weir.scenarios.Common.MINUTE;
import static dev.weir.scenarios.Common.composition;
import static dev.weir.scenarios.Common.log;
import static dev.weir.scenarios.Common.logged;
import static dev.weir.scenarios.Common.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.Composition;
import dev.weir.Incomplete;
import dev.weir.Memo;
import dev.weir.Program;
import dev.weir.ProgramBuilder;
import dev.weir.Refusal;
import dev.weir.Retry;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.engine.Options;
import dev.weir.engine.Outcome;
import dev.weir.engine.Parked;
import dev.weir.engine.Submission;
import dev.weir.engine.UnitProgress;
import dev.weir.testkit.TestEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompensationTest {
    private static final Memo<Integer> LINE = Memo.of("line", Integer.class);
    private final List<String> world = new ArrayList<>();

    /** "a", then "b", then "c", which refuses the input "refuse". */
    private Composition.Builder saga(Consumer<ProgramBuilder<String>> undoB) {
        return composition().stream(IN, A)
                .program(
                        A,
                        p -> p.triggers(B)
                                .leaves(LINE)
                                .runs((tx, input) -> {
                                    tx.leave(LINE, tx.count(LOG));
                                    log(tx, "a");
                                    tx.trigger(B, input);
                                })
                                .compensatedBy((tx, input) -> log(
                                        tx, "undo a of line " + tx.memo(LINE).orElseThrow())))
                .program(
                        B,
                        p -> undoB.accept(p.triggers(C).runs((tx, input) -> {
                            log(tx, "b");
                            tx.trigger(C, input);
                        })))
                .program(
                        C,
                        p -> p.compensatedBy((tx, input) -> log(tx, "undo c")).runs((tx, input) -> {
                            if (input.equals("refuse")) {
                                throw new Refusal("no");
                            }
                        }))
                .unit("a", u -> u.programs(A))
                .unit("b", u -> u.programs(B).retryCompensation(Retry.attempts(3)))
                .unit("c", u -> u.programs(C));
    }

    private Composition.Builder saga() {
        return saga(p -> p.compensatedBy((tx, input) -> log(tx, "undo b")));
    }

    @Test
    void aSlowCompensationEndsBeforeTheNextBegins() {
        TestEngine test = TestEngine.open(saga(p -> p.compensatedByCall((call, input) -> world.add("undo b")))
                .build());
        test.delayCalls("b", Duration.ofSeconds(20));
        test.engine().submit(IN, "refuse");
        test.advance(Duration.ofSeconds(19));
        assertThat(logged(test)).containsExactly("a", "b");
        test.advance(Duration.ofSeconds(1));
        assertThat(world).containsExactly("undo b");
        assertThat(logged(test)).containsExactly("a", "b", "undo a of line 0");
        test.assertFinished();
    }

    @Test
    void aCompensationThatIsStillRunningWhenItsRetryFallsDueIsAppliedOnce() {
        Set<String> keys = new HashSet<>();
        TestEngine test = TestEngine.open(saga(p -> p.timeout(Duration.ofSeconds(1))
                        .compensatedByCall((call, input) -> {
                            keys.add(call.key());
                            world.add("attempt " + call.attempt());
                        })
                        .compensatedBy((tx, input) -> log(tx, "undo b")))
                .build());
        test.delayCalls("b", MINUTE);
        test.engine().submit(IN, "refuse");
        test.delayCalls("b", Duration.ZERO);
        test.advance(MINUTE.minusSeconds(1));
        assertThat(world).as("the retry waits for the first attempt").isEmpty();
        test.advance(MINUTE);
        assertThat(world).containsExactly("attempt 1", "attempt 2");
        assertThat(keys).hasSize(1);
        assertThat(logged(test)).containsExactly("a", "b", "undo b", "undo a of line 0");
    }

    @Test
    void aCompensationThatAlwaysThrowsStopsAtItsLimitAndHoldsBackThoseAfterIt() {
        TestEngine test = TestEngine.open(saga(p -> p.compensatedBy((tx, input) -> {
                    world.add("attempt");
                    throw new IllegalStateException("stuck");
                }))
                .build());
        long id = test.engine().submit(IN, "refuse").accepted().join();
        test.reopen();
        test.advance(Duration.ofDays(1));
        assertThat(world).hasSize(3);
        assertThat(test.engine().parked())
                .extracting(Parked::id, Parked::unit, Parked::stage)
                .containsExactly(tuple(id, "b", UnitProgress.Stage.COMPENSATION));
        assertThat(logged(test)).containsExactly("a", "b");
        test.engine().resolve(id, "mended by hand");
        assertThat(logged(test)).containsExactly("a", "b", "undo a of line 0");
        test.assertFinished();
    }

    @Test
    void aDeclaredOrderIsFollowed() {
        TestEngine test = TestEngine.open(saga().compensationOrder("a", "b").build());
        test.engine().submit(IN, "refuse");
        assertThat(logged(test)).containsExactly("a", "b", "undo a of line 0", "undo b");
        test.assertFinished();
    }

    @Test
    void anEndedCompositeRollsBackAfterARestartOnceAndWithoutWhatChangedNothing() {
        TestEngine test = TestEngine.open(saga().build());
        long id = outcome(test.engine().submit(IN, "fine")).id();
        assertThat(test.reopen().rollback(id)).isCompleted();
        assertThat(test.reopen().rollback(id).join().status()).isEqualTo(Status.ROLLED_BACK);
        assertThat(logged(test)).containsExactly("a", "b", "undo b", "undo a of line 0");
        test.assertFinished();
    }

    @Test
    void aRollbackThatCannotBeWholeIsRefusedWithTheReason() {
        TestEngine test = TestEngine.open(
                saga(ProgramBuilder::irreversible).build(), Options.defaults().horizon(Duration.ofDays(1), 1 << 30));
        long id = outcome(test.engine().submit(IN, "fine")).id();
        assertThatThrownBy(test.engine().rollback(id)::join).hasMessageContaining("program \"b\" is irreversible");
        assertThatThrownBy(test.engine().rollback(id + 1000)::join).hasMessageContaining("no such composite");
        test.advance(Duration.ofDays(2));
        assertThatThrownBy(test.engine().rollback(id)::join).hasMessageContaining("beyond the horizon");
        assertThat(logged(test)).containsExactly("a", "b");
    }

    @Test
    void everyCrashLeavesAFailedSagaUndoneAndReportedExactlyOnce() {
        Program<Incomplete> report = Program.of("report", Incomplete.class);
        Composition composition = saga().whenIncomplete(report)
                .program(
                        report,
                        p -> p.runs((tx, what) -> log(tx, what.origin() + " " + what.status() + " " + what.reason())))
                .unit("report", u -> u.programs(report))
                .build();
        TestEngine.crashAtEveryStep(
                () -> TestEngine.open(composition),
                test -> test.engine().submit(IN, "refuse"),
                test -> assertThat(logged(test))
                        .isIn(List.of(), List.of("a", "b", "undo b", "undo a of line 0", "in ROLLED_BACK no")));
    }

    @Test
    void aCascadeTakesReadersOfReadersNewestFirstAndOneThatReadsMeanwhile() {
        Table<String, String> shared =
                Table.of("shared", String.class, String.class).cascading();
        // The input "xy" reads row x and writes row y.
        TestEngine test = TestEngine.open(composition()
                .tables(shared)
                .program(
                        A,
                        p -> p.runs((tx, input) -> tx.put(
                                        shared,
                                        input.substring(1),
                                        tx.get(shared, input.substring(0, 1)).orElse("")))
                                .compensatedByCall((call, input) -> {})
                                .compensatedBy((tx, input) -> log(tx, input)))
                .build());
        List<Long> ids = Stream.of("-x", "xy", "-w", "yz")
                .map(input -> outcome(test.engine().invoke(A, input)).id())
                .toList();
        assertThat(test.reopen().rollbackDryRun(ids.get(0))).containsExactly(ids.get(0), ids.get(1), ids.get(3));
        assertThat(logged(test)).isEmpty();
        test.delayCalls("test", Duration.ofSeconds(1));
        CompletableFuture<Outcome> done = test.engine().rollback(ids.get(0));
        Submission late = test.engine().invoke(A, "xv");
        test.advance(MINUTE);
        assertThat(done).isCompleted();
        assertThat(outcome(late).status()).isEqualTo(Status.ROLLED_BACK);
        assertThat(logged(test)).containsExactly("xv", "yz", "xy", "-x");
        test.assertFinished();
    }

    @Test
    void aRollbackWaitsForAPausedUnitOnlyIfThatHasSomethingToUndo() {
        TestEngine test = TestEngine.open(saga(ProgramBuilder::stands).build());
        Submission order = test.engine().submit(IN, "fine");
        test.advance(MINUTE);
        List.of("a", "b", "c").forEach(test.engine()::pause);
        CompletableFuture<Outcome> rollback =
                test.engine().rollback(outcome(order).id());
        test.advance(MINUTE);
        assertThat(logged(test)).containsExactly("a", "b");
        test.engine().resume("a");
        test.advance(MINUTE);
        assertThat(rollback).isCompleted();
        assertThat(logged(test)).containsExactly("a", "b", "undo a of line 0");
    }
}
