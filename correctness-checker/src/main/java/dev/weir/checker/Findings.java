package dev.weir.checker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts every violation and keeps the earliest few of each rule, so that a flood of one hides no other. */
final class Findings {
    static final int KEPT_PER_RULE = 10;

    private final Map<Rule, List<Finding>> byRule = new EnumMap<>(Rule.class);
    private long total;

    /** Asks for the sentence at once, and only if the violation is kept. A witness may be none. */
    void add(Rule rule, Supplier<String> sentence, int... witnesses) {
        add(rule, sentence, witnesses, List.of());
    }

    /** Adds a violation of serializability, with the steps of its cycle. */
    void addCycle(Supplier<String> sentence, List<CycleSearch.Step> cycle) {
        add(
                Rule.SERIALIZABILITY,
                sentence,
                cycle.stream().mapToInt(CycleSearch.Step::from).toArray(),
                cycle);
    }

    private void add(Rule rule, Supplier<String> sentence, int[] witnesses, List<CycleSearch.Step> cycle) {
        total++;
        List<Finding> kept = byRule.computeIfAbsent(rule, added -> new ArrayList<>());
        if (kept.size() == KEPT_PER_RULE) {
            if (Arrays.stream(witnesses).max().orElseThrow()
                    >= kept.get(KEPT_PER_RULE - 1).lastEvent()) {
                return;
            }
            kept.remove(KEPT_PER_RULE - 1);
        }
        String message = sentence.get();
        kept.add(new Finding(
                rule,
                Character.toUpperCase(message.charAt(0)) + message.substring(1),
                Arrays.stream(witnesses)
                        .filter(event -> event != Ints.NONE)
                        .sorted()
                        .distinct()
                        .boxed()
                        .toList(),
                cycle));
        kept.sort(Finding.EARLIEST_FIRST);
    }

    /** Counts violations that were not worth working out, because enough of their rule are kept. */
    void addUnseen(int count) {
        total += count;
    }

    long total() {
        return total;
    }

    List<Finding> kept() {
        return byRule.values().stream()
                .flatMap(List::stream)
                .sorted(Finding.EARLIEST_FIRST)
                .toList();
    }
}
