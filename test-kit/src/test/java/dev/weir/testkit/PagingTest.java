package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Changes;
import dev.weir.Composition;
import dev.weir.Ordering;
import dev.weir.Program;
import dev.weir.Signal;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.engine.Outcome;
import dev.weir.engine.Submission;
import dev.weir.engine.UnitProgress;
import dev.weir.saga.Saga;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Composites that wait off the heap. */
class PagingTest {
    private static final AtomicInteger DECODED = new AtomicInteger();

    record Order(String key, int number) {
        Order {
            DECODED.incrementAndGet();
        }
    }

    private static final int MANY = 200;
    private static final Duration DAY = Duration.ofDays(1);
    private static final Signal<String> GO = Signal.of("go", String.class);
    private static final Table<Integer, String> DONE = Table.of("done", Integer.class, String.class);
    private static final Table<Integer, Boolean> HELD = Table.of("held", Integer.class, Boolean.class);
    private static final Program<Order> ASK = Program.of("ask", Order.class);
    private static final Program<Order> FINISH = Program.of("finish", Order.class);
    private static final Composition UNORDERED = orders(Ordering.NONE);

    private static Composition orders(Ordering order) {
        return Composition.builder("orders")
                .tables(DONE, HELD)
                .program(
                        ASK,
                        p -> p.awaits(GO, FINISH)
                                .runs((tx, each) -> {
                                    tx.put(HELD, each.number(), true);
                                    tx.await(GO, "" + each.number(), DAY, FINISH, each);
                                })
                                .compensatedBy((tx, each) -> tx.delete(HELD, each.number())))
                .program(
                        FINISH,
                        p -> p.runs((tx, each) -> tx.put(
                                DONE,
                                tx.count(DONE),
                                each.number() + " " + tx.received(GO).orElse("late"))))
                .unit("ask", u -> u.programs(ASK).order(Ordering.NONE))
                .unit("finish", u -> u.programs(FINISH).order(order))
                .build();
    }

    private static Submission ask(Engine engine, String key, int number) {
        return engine.invoke(ASK, Batch.of(new Order(key, number)).key(key).idempotencyKey("once " + number));
    }

    private static SmallMachine waiting(Composition composition, Options options) {
        SmallMachine test = new SmallMachine(composition, options, 100);
        IntStream.range(0, MANY).forEach(number -> ask(test.engine(), "k" + number, number));
        assertThat(test.host.pagedOut()).isEqualTo(MANY);
        return test;
    }

    private static SmallMachine waiting(Composition composition) {
        return waiting(composition, Options.defaults());
    }

    private static List<String> done(Engine engine) {
        return engine.read(view -> IntStream.range(0, view.count(DONE))
                .mapToObj(place -> view.get(DONE, place).orElseThrow())
                .toList());
    }

    @Test
    void anOpenLoadsOneOfEachFormAndAllFinishByASignalOrTheirDeadline() {
        SmallMachine test = waiting(UNORDERED);
        DECODED.set(0);
        Engine engine = test.reopen(UNORDERED);
        assertThat(DECODED.get()).isLessThan(10);
        assertThat(engine.stats().waiting()).isEqualTo(MANY);
        assertThat(engine.signal(GO, "7", "yes")).isCompleted();
        assertThat(done(engine)).containsExactly("7 yes");
        test.machine.localDisk.clear();
        test.reopen(UNORDERED);
        test.host.runFor(DAY.toMillis());
        assertThat(done(test.engine())).hasSize(MANY).endsWith("199 late");
        test.assertFinished();
    }

    /** So many take 80 MB, which is past what waits may take of any heap. */
    private static SmallMachine heavyInALargeHeap() {
        SmallMachine test = new SmallMachine(UNORDERED, Options.defaults(), 4L << 30);
        for (int number = 0; number < MANY; number++) {
            test.engine().invoke(ASK, new Order("x".repeat(200_000), number));
        }
        assertThat(test.host.pagedOut()).isZero();
        return test;
    }

    @Test
    void aLargeHeapKeepsShortWaitsAndPagesLongOnes() {
        SmallMachine test = heavyInALargeHeap();
        test.host.runFor(Duration.ofMinutes(2).toMillis());
        assertThat(test.host.pagedOut()).isPositive();
        assertThat(test.engine().signal(GO, "0", "yes")).isCompleted();
        assertThat(done(test.engine())).containsExactly("0 yes");
    }

    @Test
    void anOpenInASmallerHeapPagesThemWithoutAnyInput() {
        SmallMachine test = heavyInALargeHeap();
        test.machine.tableBudget = 100;
        test.reopen(UNORDERED);
        test.host.runFor(1);
        assertThat(test.host.pagedOut()).isEqualTo(MANY);
    }

    record Before(int number) {}

    record After(int amount) {}

    private static <T> Composition asking(Program<T> ask, Consumer<Changes> changes) {
        Program<String> woken = Program.of("woken", String.class);
        return Composition.builder("asking")
                .program(
                        ask,
                        p -> p.stands()
                                .awaits(GO, woken)
                                .runs((tx, input) -> tx.await(GO, "all", Duration.ofDays(300), woken, "")))
                .program(woken, p -> p.runs((tx, nothing) -> {}))
                .unit("ask", u -> u.programs(ask).order(Ordering.NONE))
                .unit("woken", u -> u.programs(woken).order(Ordering.NONE))
                .changes(changes)
                .build();
    }

    @Test
    void thoseThatArePagedAfterAnUpgradeNoLongerNeedItsRule() {
        Program<Before> before = Program.of("ask", Before.class);
        Program<After> after = Program.of("ask", After.class);
        SmallMachine test = new SmallMachine(asking(before, none -> {}), Options.defaults(), 4L << 30);
        IntStream.range(0, 10).forEach(number -> test.engine().invoke(before, new Before(number)));
        test.machine.tableBudget = 100;
        for (int month = 0; month < 3; month++) {
            test.reopen(asking(after, changes -> changes.rename(After.class, "number", "amount")));
            test.host.runFor(20 * DAY.toMillis());
        }
        Engine engine = test.reopen(asking(after, none -> {}));
        IntStream.range(0, 10)
                .forEach(number -> assertThat(engine.signal(GO, "all", "yes")).isCompleted());
        assertThat(engine.stats().unfinished()).isZero();
    }

    @Test
    void aFutureAndThatOfARepeatOutlastPagingAndAnUpgrade() {
        SmallMachine test = waiting(UNORDERED);
        CompletableFuture<Outcome> first = ask(test.engine(), "x", -1).outcome();
        Submission again = ask(test.engine(), "x", -1);
        assertThat(test.host.pagedOut()).isEqualTo(MANY + 1);
        test.engine().evolve(orders(Ordering.NONE));
        assertThat(test.engine().signal(GO, "-1", "yes")).isCompleted();
        assertThat(first).isCompleted();
        assertThat(again.outcome().join().isRepeat()).isTrue();
    }

    @Test
    void theyAreFoundExplainedAndRolledBack() {
        SmallMachine test = waiting(UNORDERED);
        Engine engine = test.engine();
        assertThat(engine.find(UnitProgress.State.WAITING, 3))
                .extracting(found -> found.key().orElseThrow())
                .containsExactly("k0", "k1", "k2");
        long id = engine.find("k50", 5).get(0).id();
        assertThat(engine.explain(id).orElseThrow().toString()).contains("signal \"go\" with key \"50\"");
        assertThat(test.host.pagedOut()).isEqualTo(MANY);
        assertThat(engine.rollback(id).join().status()).isEqualTo(Status.ROLLED_BACK);
        assertThat(engine.<Integer>read(view -> view.count(HELD))).isEqualTo(MANY - 1);
        assertThat(engine.signal(GO, "50", "too late")).isCompleted();
        assertThat(done(engine)).isEmpty();
    }

    @Test
    void aLaterOneOfTheSameKeyStaysBehindOneThatWasPagedOut() {
        SmallMachine test = waiting(orders(Ordering.KEY));
        ask(test.engine(), "k3", 1000);
        assertThat(test.engine().signal(GO, "1000", "second")).isCompleted();
        assertThat(done(test.reopen(orders(Ordering.KEY)))).isEmpty();
        assertThat(test.engine().signal(GO, "3", "first")).isCompleted();
        assertThat(done(test.engine())).containsExactly("3 first", "1000 second");
    }

    @Test
    void oneThatSharedItsKeyLeavesTheHeapOnceItIsAlone() {
        SmallMachine test = waiting(orders(Ordering.KEY));
        ask(test.engine(), "k3", 1000);
        assertThat(test.host.pagedOut()).isEqualTo(MANY - 1);
        assertThat(test.engine().signal(GO, "3", "first")).isCompleted();
        assertThat(test.host.pagedOut()).isEqualTo(MANY);
        assertThat(test.engine().signal(GO, "1000", "second")).isCompleted();
        assertThat(done(test.engine())).containsExactly("3 first", "1000 second");
    }

    @Test
    void aRefusalNamesTheCachesOfTheDiskIfTheyTakeTheMost() {
        SmallMachine test = new SmallMachine(UNORDERED, Options.defaults().heapBudget(300_000), 600_000);
        assertThatThrownBy(() -> IntStream.range(0, 5000).forEach(number -> ask(test.engine(), "k" + number, number)))
                .hasMessageContaining("The largest part is the room that tables on disk work in");
    }

    @Test
    void anUpgradeThatAddsAnOrderPutsThemIntoIt() {
        SmallMachine test = waiting(UNORDERED);
        ask(test.engine(), "k3", 1000);
        test.engine().evolve(orders(Ordering.KEY));
        assertThat(test.engine().signal(GO, "1000", "second")).isCompleted();
        assertThat(test.engine().signal(GO, "3", "first")).isCompleted();
        assertThat(done(test.engine())).containsExactly("3 first", "1000 second");
    }

    @Test
    void anUpgradeThatTheyDoNotFitIsRefusedAndLosesNoFuture() {
        SmallMachine test = waiting(UNORDERED, Options.defaults().heapBudget(300_000));
        Submission oldest = ask(test.engine(), "k0", 0);
        Composition without = Composition.builder("orders")
                .tables(DONE, HELD)
                .program(ASK, p -> p.runs((tx, each) -> {}))
                .unit("ask", u -> u.programs(ASK))
                .build();
        assertThatThrownBy(() -> test.engine().evolve(without)).hasMessageContaining("program \"finish\"");
        assertThatThrownBy(() -> test.engine().evolve(orders(Ordering.KEY)))
                .hasMessageContaining("would not fit the heap");
        assertThat(test.engine().signal(GO, "0", "yes")).isCompleted();
        assertThat(oldest.outcome()).isCompleted();
    }

    enum Colour {
        RED
    }

    enum LaterColour {
        RED,
        BLUE
    }

    private static <C> Composition painting(Program<C> paint) {
        return Composition.builder("orders")
                .program(ASK, p -> p.runs((tx, each) -> {}))
                .program(FINISH, p -> p.runs((tx, each) -> {}))
                .program(
                        paint,
                        p -> p.stands()
                                .awaits(GO, FINISH)
                                .runs((tx, colour) -> tx.await(GO, "", DAY, FINISH, new Order("", 0))))
                .unit("ask", u -> u.programs(ASK, paint))
                .unit("finish", u -> u.programs(FINISH).order(Ordering.NONE))
                .build();
    }

    @Test
    void anEarlierVersionIsRefusedIfAnyOneOfThemHoldsWhatItCannotRead() {
        Composition earlier = painting(Program.of("paint", Colour.class));
        Program<LaterColour> paint = Program.of("paint", LaterColour.class);
        SmallMachine test = new SmallMachine(earlier, Options.defaults(), 100);
        test.engine().evolve(painting(paint));
        List.of(LaterColour.RED, LaterColour.BLUE, LaterColour.RED)
                .forEach(colour -> test.engine().invoke(paint, colour));
        assertThat(test.host.pagedOut()).isEqualTo(3);
        assertThatThrownBy(() -> test.reopen(earlier)).hasMessageContaining("BLUE");
    }

    @Test
    void signalsThatFindNoRoomStayOnDiskWithTheirWaits() {
        SmallMachine test = waiting(UNORDERED, Options.defaults().maxUnfinished(20));
        test.engine().pause("finish");
        IntStream.range(0, MANY)
                .forEach(number ->
                        assertThat(test.engine().signal(GO, "" + number, "yes")).isCompleted());
        assertThat(test.host.pagedOut()).isGreaterThan(MANY - 10);
        test.host.runFor(2 * DAY.toMillis());
        test.reopen(UNORDERED).resume("finish");
        assertThat(done(test.engine())).hasSize(MANY).allMatch(line -> line.endsWith("yes"));
        test.assertFinished();
    }

    @Test
    void settingTheClockRightMovesTheirDeadlines() {
        SmallMachine test = waiting(UNORDERED);
        test.machine.setWall(test.machine.wall() - 3 * DAY.toMillis());
        test.engine().setClockRight();
        test.reopen(UNORDERED);
        test.host.runFor(DAY.toMillis() - 1000);
        assertThat(done(test.engine())).isEmpty();
        test.host.runFor(2000);
        assertThat(done(test.engine())).hasSize(MANY);
    }

    @Test
    void aParentAndItsChildrenWaitOnDiskAndAreCancelledTogether() {
        Saga<Order, Order> saga = Saga.of("batch", Order.class)
                .keyedBy(Order::key)
                .forEach(
                        "item",
                        Integer.class,
                        order -> IntStream.range(0, order.number()).boxed().toList(),
                        item -> item.await("go", GO, DAY, (number, said) -> true))
                .build();
        SmallMachine test = new SmallMachine(saga.composition(), Options.defaults(), 100);
        Submission finished = saga.start(test.engine(), new Order("a", 3));
        saga.start(test.engine(), new Order("b", 3));
        assertThat(test.host.pagedOut()).isEqualTo(8);
        for (int item = 0; item < 3; item++) {
            assertThat(saga.handle(test.engine(), "a").item("item", item).signal(GO, "yes"))
                    .isCompletedWithValue(true);
        }
        assertThat(finished.outcome().join().status()).isEqualTo(Status.COMPLETED);
        assertThat(saga.handle(test.reopen(saga.composition()), "b")
                        .cancel()
                        .join()
                        .status())
                .isEqualTo(Status.ROLLED_BACK);
        test.assertFinished();
    }
}
