package dev.weir.checker;

import java.util.List;

/**
 * One breach of a rule.
 *
 * @param message what went wrong, in words; the wording may change between versions
 * @param witnesses the few events that show it, in the order of the history
 */
public record Violation(Rule rule, String message, List<Witness> witnesses) {
    /** An event of the history: its {@code seq}, its line in the file, and what it says. */
    public record Witness(long seq, int line, String summary) {}

    /** Copies the list. */
    public Violation {
        witnesses = List.copyOf(witnesses);
    }

    /** The {@code seq} of each witness. */
    public List<Long> seq() {
        return witnesses.stream().map(Witness::seq).toList();
    }

    /** The rule and the message, then one line for each witness. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(rule + ": " + message);
        for (Witness witness : witnesses) {
            text.append("\n    seq " + witness.seq() + " (line " + witness.line() + "): " + witness.summary());
        }
        return text.toString();
    }
}
