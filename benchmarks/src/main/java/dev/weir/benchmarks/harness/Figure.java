package dev.weir.benchmarks.harness;

/** Names one measure of one entrant. */
public record Figure(Entrant entrant, String measure) {}
