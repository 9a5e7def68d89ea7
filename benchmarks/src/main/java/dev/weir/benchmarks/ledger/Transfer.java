package dev.weir.benchmarks.ledger;

/** Moves money, unless the payer has too little. */
public record Transfer(String from, String to, long amount) implements Request {}
