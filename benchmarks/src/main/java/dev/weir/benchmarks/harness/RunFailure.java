package dev.weir.benchmarks.harness;

/** A system gave no result, or a wrong one. The message reads on from its name. */
final class RunFailure extends Exception {
    RunFailure(String message) {
        super(message);
    }
}
