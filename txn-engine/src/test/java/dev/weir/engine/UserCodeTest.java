package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.ProgramBuilder;
import dev.weir.Refusal;
import dev.weir.Retry;
import dev.weir.Source;
import dev.weir.Status;
import dev.weir.Table;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What users' code throws fails their work, and never the engine. */
class UserCodeTest {
    private static final Table<Integer, Integer> ROWS = Table.of("rows", Integer.class, Integer.class);
    private static final Program<Integer> WORK = Program.of("work", Integer.class);
    private static final List<Runnable> THROWERS = List.of(
            () -> {
                throw new ServiceConfigurationError("no provider");
            },
            () -> {
                throw new SpeechlessException();
            },
            () -> {
                throw new SpeechlessRefusal();
            });

    private static final class SpeechlessException extends RuntimeException {
        @Override
        public String getMessage() {
            throw new IllegalStateException();
        }
    }

    private static final class SpeechlessRefusal extends Refusal {
        SpeechlessRefusal() {
            super("");
        }

        @Override
        public String getMessage() {
            throw new IllegalStateException();
        }
    }

    private static Engine open(Consumer<ProgramBuilder<Integer>> work) {
        return Engine.inMemory(Composition.builder("faulty")
                .tables(ROWS)
                .program(WORK, work)
                .unit("work", u -> u.programs(WORK).retry(Retry.never()))
                .build());
    }

    private static void assertEachIsUndoneAndNamed(Consumer<ProgramBuilder<Integer>> work) {
        try (Engine engine = open(work)) {
            for (int i = 0; i < THROWERS.size(); i++) {
                Outcome outcome = engine.invoke(WORK, i).outcome().join();
                assertThat(outcome.status()).isEqualTo(Status.ROLLED_BACK);
                assertThat(outcome.reason().orElseThrow())
                        .contains(
                                catchThrowable(THROWERS.get(i)::run).getClass().getName());
            }
            assertThat(engine.<Integer>read(view -> view.count(ROWS))).isZero();
        }
    }

    @Test
    void whateverAProgramThrowsUndoesItsUnit() {
        assertEachIsUndoneAndNamed(p -> p.runs((tx, i) -> {
            tx.put(ROWS, i, i);
            THROWERS.get(i).run();
        }));
    }

    @Test
    void whateverACallThrowsFailsItsUnit() {
        assertEachIsUndoneAndNamed(
                p -> p.stands().sends((call, i) -> THROWERS.get(i).run()));
    }

    @Test
    void whateverAReadThrowsGoesToItsCaller() {
        try (Engine engine = open(p -> p.runs((tx, i) -> {}))) {
            for (Runnable thrower : THROWERS) {
                Throwable thrown = catchThrowable(() -> engine.read(view -> {
                    thrower.run();
                    return 0;
                }));
                assertThat(thrown.getClass())
                        .isEqualTo(catchThrowable(thrower::run).getClass());
            }
        }
    }

    @Test
    void aSubscriberThatThrowsAnErrorIsOfferedTheOutputAgain() {
        Source<Integer> out = Source.of("out", Integer.class);
        AtomicInteger offers = new AtomicInteger();
        try (Engine engine = open(p -> p.emits(out).runs((tx, i) -> tx.emit(out, i)))) {
            engine.subscribe("reader", out, output -> {
                if (offers.incrementAndGet() == 1) {
                    THROWERS.get(0).run();
                }
            });
            engine.invoke(WORK, 1);
            await().until(() -> offers.get() == 2);
        }
    }
}
