package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Table;
import dev.weir.engine.Options;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CascadeReachTest {
    static final Table<String, Integer> PRICES =
            Table.of("prices", String.class, Integer.class).cascading();
    static final Program<String> WRITE = Program.of("write", String.class);
    static final Program<String> FINISH = Program.of("finish", String.class);
    static final Program<String> READ = Program.of("read", String.class);

    final TestEngine test = TestEngine.open(
            Composition.builder("prices")
                    .tables(PRICES)
                    .program(
                            WRITE,
                            p -> p.triggers(FINISH)
                                    .runs((tx, row) -> {
                                        tx.put(PRICES, row, 1);
                                        tx.trigger(FINISH, row);
                                    })
                                    .compensatedBy((tx, row) -> tx.delete(PRICES, row)))
                    .program(FINISH, p -> p.stands().runs((tx, row) -> tx.get(PRICES, "later")))
                    .program(READ, p -> p.stands().runs((tx, row) -> tx.get(PRICES, row)))
                    .unit("write", u -> u.programs(WRITE))
                    .unit("finish", u -> u.programs(FINISH))
                    .unit("read", u -> u.programs(READ))
                    .build(),
            Options.defaults().horizon(Duration.ofDays(1), 1 << 30));

    long writeReadAndWait(Duration wait) {
        test.hold("finish");
        long writer = test.engine().invoke(WRITE, "early").accepted().join();
        test.engine().invoke(READ, "early");
        test.advance(wait);
        return writer;
    }

    @Test
    void aRunningCompositeTakesItsReadersAlongWithinTheHorizon() {
        assertThat(test.engine().rollbackDryRun(writeReadAndWait(Duration.ofHours(2))))
                .hasSize(2);
    }

    @Test
    void aCascadeFindsReadersThatEndedBeforeItsVictimBegan() {
        long old = writeReadAndWait(Duration.ofHours(2));
        long victim = test.engine().invoke(WRITE, "later").accepted().join();
        test.release("finish");
        assertThat(test.engine().rollbackDryRun(victim)).hasSize(3).contains(old, victim);
        assertThat(test.engine().rollback(victim)).isCompleted();
        test.assertFinished();
    }

    @Test
    void aRunningCompositeWhoseReadersPassedTheHorizonIsRefused() {
        long writer = writeReadAndWait(Duration.ofDays(2));
        assertThatThrownBy(test.engine().rollback(writer)::join).hasMessageContaining("it lies beyond the horizon");
        test.assertCorrect();
    }

    @Test
    void aCascadeThatTakesInSuchACompositeIsRefusedWhole() {
        long old = writeReadAndWait(Duration.ofDays(2));
        long recent = test.engine().invoke(WRITE, "later").accepted().join();
        test.release("finish");
        assertThatThrownBy(test.engine().rollback(recent)::join)
                .hasMessageContaining("composite " + old + " is in its cascade, and it lies beyond the horizon");
        test.assertFinished();
    }
}
