package dev.weir.checker;

import java.util.Comparator;
import java.util.List;

/** A violation as the rules state it, with the numbers of its witnessing events in rising order. Only serializability has a cycle. */
record Finding(Rule rule, String message, List<Integer> events, List<CycleSearch.Step> cycle) {
    static final Comparator<Finding> EARLIEST_FIRST = Comparator.comparingInt(Finding::lastEvent);

    /** The event by which the rule was broken. */
    int lastEvent() {
        return events.get(events.size() - 1);
    }

    Violation toViolation(History history) {
        return new Violation(
                rule,
                message,
                events.stream()
                        .map(event ->
                                new Violation.Witness(history.seq(event), history.line(event), history.summary(event)))
                        .toList());
    }
}
