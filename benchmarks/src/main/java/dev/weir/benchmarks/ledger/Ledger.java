package dev.weir.benchmarks.ledger;

import java.util.List;

/** A system's ledger. Requests take effect in the order that they are made. */
interface Ledger {
    void transferAll(List<Transfer> transfers);

    void askBalance(String account);

    /** Returns once every request has had its answer. */
    void settle();

    String result();

    static String result(long refused, long balancesTold, long digest) {
        return refused + " refused, balances told sum to " + balancesTold + ", rows digest to " + digest;
    }
}
