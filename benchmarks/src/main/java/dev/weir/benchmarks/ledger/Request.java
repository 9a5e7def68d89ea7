package dev.weir.benchmarks.ledger;

/** What a client asks of the ledger. */
public sealed interface Request permits Transfer, Request.Balance {
    /** Asks for an account's balance. */
    record Balance(String account) implements Request {}
}
