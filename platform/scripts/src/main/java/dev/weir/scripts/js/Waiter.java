package dev.weir.scripts.js;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * One thread's way to wait for another, which unparks it. Waking a thread costs far more than most callbacks, so it spins
 * first. Where that keeps failing, as when the two share a processor, it spins only now and then.
 */
final class Waiter {
    private static final long SPIN_NANOS = 100_000;
    private static final int COST_OF_A_MISS = 16;
    private static final int MOST_CREDIT = 4 * COST_OF_A_MISS;
    private static final int WAITS_BETWEEN_TRIALS = 256;

    /** Above zero it spins. Below, it is the number of waits until the next trial. */
    private int credit = MOST_CREDIT;

    /** Says whether the condition came before a deadline of {@link System#nanoTime}. An interrupt is kept for later. */
    boolean await(BooleanSupplier condition, long deadline) {
        if (credit <= 0) {
            credit++;
        } else if (spin(condition)) {
            credit = Math.min(MOST_CREDIT, credit + 1);
            return true;
        } else {
            credit = credit > COST_OF_A_MISS ? credit - COST_OF_A_MISS : -WAITS_BETWEEN_TRIALS;
        }
        boolean interrupted = false;
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }

    private static boolean spin(BooleanSupplier condition) {
        long end = System.nanoTime() + SPIN_NANOS;
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - end > 0) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }
}
