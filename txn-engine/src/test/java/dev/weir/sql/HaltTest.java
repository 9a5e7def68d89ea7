package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Composition;
import dev.weir.WeirException;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.sql.Bank.Fate;
import dev.weir.testdb.Postgres;
import dev.weir.testdb.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One store and two databases go through every halt in turn. Each transfer goes to Derby and then to PostgreSQL, or with
 * {@code -Dweir.halt.west=derby} to another Derby.
 */
class HaltTest {
    private static final long AMOUNT = 10;

    @TempDir
    static Path directory;

    private static TestDatabase east;
    private static TestDatabase west;

    @BeforeAll
    static void createDatabases() {
        west = Bank.withAccount(
                "derby".equals(System.getProperty("weir.halt.west"))
                        ? TestDatabase.derby(directory.resolve("west"))
                        : Postgres.shared().newDatabase());
        east = Bank.withAccount(TestDatabase.derby(directory.resolve("east")));
    }

    /** A compensated transfer prepares and commits twice in each database, so its steps 3 and 4 go backward. */
    @ParameterizedTest(name = "{0}, halted {1}")
    @CsvSource({
        "KEPT,        before prepare 1, 0",
        "KEPT,        after prepare 1,  1",
        "KEPT,        after prepare 2,  2",
        "KEPT,        before commit 1,  2",
        "KEPT,        after commit 1,   1",
        "KEPT,        after commit 2,   0",
        "REFUSED,     after rollback 1, 1",
        "COMPENSATED, before prepare 3, 0",
        "COMPENSATED, after prepare 3,  1",
        "COMPENSATED, after prepare 4,  2",
        "COMPENSATED, before commit 3,  2",
        "COMPENSATED, after commit 3,   1",
        "COMPENSATED, after commit 4,   0"
    })
    void aHaltAtAnyStepConservesTheTotalAndLeavesNothingInDoubt(Fate fate, String step, int inDoubt) throws Exception {
        long before = Bank.balance(west);
        halt(fate, step);
        assertThat(inDoubt()).isEqualTo(inDoubt);
        assertReopensWith(fate == Fate.KEPT ? before + AMOUNT : before);
    }

    @Test
    void aDecisionOutlastsAHaltInRecoveryAndAnOpenWithoutItsDatabase() throws Exception {
        long before = Bank.balance(west);
        halt(Fate.KEPT, "before commit 1");
        halt(Fate.KEPT, "after commit 1");
        assertThat(inDoubt()).isEqualTo(1);

        Composition withoutSql = Composition.builder("bank")
                .tables(Bank.CASH)
                .program(Bank.MOVE, p -> p.runs((tx, transfer) -> {}).stands().triggers(Bank.AUDIT))
                .program(Bank.AUDIT, p -> p.runs((tx, transfer) -> {}))
                .unit("move", u -> u.programs(Bank.MOVE))
                .unit("audit", u -> u.programs(Bank.AUDIT))
                .build();
        Options onlyEast = Options.defaults().database(Bank.EAST, east.xaSource());
        assertThatThrownBy(() -> Engine.open(withoutSql, directory.resolve("store"), onlyEast))
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("left SQL to commit in database \"west\"");

        assertReopensWith(before + AMOUNT);
    }

    private static void halt(Fate fate, String step) throws Exception {
        east.close();
        west.close();
        List<String> arguments = new ArrayList<>(List.of("-cp", Jvm.CLASS_PATH, Teller.class.getName(), "store"));
        arguments.addAll(List.of(east.url(), west.url(), String.valueOf(AMOUNT), fate.name()));
        arguments.addAll(List.of(step.split(" ")));
        Jvm teller = Jvm.run(directory, arguments);
        assertThat(teller.status()).as(teller.output()).isEqualTo(Teller.HALTED);
    }

    private static int inDoubt() {
        return east.inDoubt().size() + west.inDoubt().size();
    }

    private static void assertReopensWith(long balance) {
        Options options = Bank.options(east.xaSource(), west.xaSource());
        try (Engine engine = Engine.open(Bank.composition(), directory.resolve("store"), options)) {
            engine.awaitIdle();
            assertThat(engine.stats().unfinished()).isZero();
            long cash = engine.read(view -> view.get(Bank.CASH, "till").orElse(0L));
            assertThat(cash).isEqualTo(-2 * balance);
        }
        assertThat(inDoubt()).isZero();
        assertThat(Bank.balance(east)).isEqualTo(balance);
        assertThat(Bank.balance(west)).isEqualTo(balance);
        east.close();
        west.close();
    }
}
