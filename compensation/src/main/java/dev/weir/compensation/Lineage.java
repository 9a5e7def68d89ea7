package dev.weir.compensation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Who has read whose writes to cascading tables, among the units that are committed and not compensated. */
public final class Lineage {
    private final Map<Long, List<Long>> commitsOf = new HashMap<>();
    private final Map<Long, List<Long>> readersOf = new HashMap<>();

    /** Adds a composite's unit that committed at {@code seq} and read what the commits in {@code readFrom} wrote. */
    public void add(long composite, long seq, Collection<Long> readFrom) {
        commitsOf.computeIfAbsent(composite, absent -> new ArrayList<>(1)).add(seq);
        for (Long writer : readFrom) {
            readersOf.computeIfAbsent(writer, absent -> new ArrayList<>(1)).add(composite);
        }
    }

    /** The victim and all that roll back with it. */
    public SortedSet<Long> cascade(long victim) {
        SortedSet<Long> members = new TreeSet<>(List.of(victim));
        Deque<Long> frontier = new ArrayDeque<>(members);
        while (!frontier.isEmpty()) {
            for (Long commit : commitsOf.getOrDefault(frontier.remove(), List.of())) {
                for (Long reader : readersOf.getOrDefault(commit, List.of())) {
                    if (members.add(reader)) {
                        frontier.add(reader);
                    }
                }
            }
        }
        return members;
    }
}
