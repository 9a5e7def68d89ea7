package dev.weir.sql;

import dev.weir.engine.Engine;
import dev.weir.testdb.Tap;
import dev.weir.testdb.TestDatabase;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A process that makes one transfer and halts at a step of its two-phase commit.
 *
 * <p>Its arguments are the store, the two URLs, the amount, the fate, and the step, as in {@code after commit 2}.
 */
public final class Teller {
    static final int HALTED = 42;

    private Teller() {}

    public static void main(String[] args) {
        AtomicInteger calls = new AtomicInteger();
        Tap halt = (method, real) -> {
            boolean now = method.equals(args[6]) && calls.incrementAndGet() == Integer.parseInt(args[7]);
            if (now && args[5].equals("before")) {
                Runtime.getRuntime().halt(HALTED);
            }
            Object result = real.call();
            if (now) {
                Runtime.getRuntime().halt(HALTED);
            }
            return result;
        };
        try (Engine engine = Engine.open(
                Bank.composition(),
                Path.of(args[0]),
                Bank.options(
                        Tap.on(new TestDatabase(args[1]).xaSource(), halt),
                        Tap.on(new TestDatabase(args[2]).xaSource(), halt)))) {
            engine.invoke(Bank.MOVE, new Bank.Transfer(Long.parseLong(args[3]), Bank.Fate.valueOf(args[4])))
                    .outcome()
                    .join();
        }
    }
}
