package dev.weir.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Judges a run's result. */
@FunctionalInterface
public interface Check {
    /** What is wrong with it, if anything is. */
    Optional<String> fault(String result);

    /** The reference is asked only when a result comes, since it may need the input. */
    static Check equalTo(Supplier<String> reference) {
        return result -> {
            String expected = reference.get();
            return result.equals(expected)
                    ? Optional.empty()
                    : Optional.of("gave " + result + " instead of " + expected);
        };
    }

    /** For a reference that is slow to work out. */
    static Supplier<String> once(Supplier<String> reference) {
        AtomicReference<String> known = new AtomicReference<>("");
        return () -> requireNonNull(known.updateAndGet(value -> value.isEmpty() ? reference.get() : value));
    }
}
