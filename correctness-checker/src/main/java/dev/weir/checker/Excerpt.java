package dev.weir.checker;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The part of a history that fits in a drawing: all of a small one, else the first violation's surroundings, else the start. */
final class Excerpt {
    private static final int MOST_COMPOSITES = 12;
    private static final int MOST_EVENTS = 80;

    /** How many composites to show beside those of the violation, when not all fit. */
    private static final int NEIGHBOURS = 4;

    final NavigableSet<Integer> composites = new TreeSet<>();
    final NavigableSet<Integer> events = new TreeSet<>();

    private final History history;
    private final List<Integer> focus;

    Excerpt(History history, List<Integer> focus) {
        this.history = history;
        this.focus = focus;
        chooseComposites();
        chooseEvents();
    }

    private void chooseComposites() {
        if (focus.isEmpty() || history.composites() <= MOST_COMPOSITES) {
            IntStream.range(0, Math.min(history.composites(), MOST_COMPOSITES)).forEach(composites::add);
            return;
        }
        focus.forEach(event -> composites.add(history.composite(event)));
        List<Integer> witnesses = List.copyOf(composites);
        int wanted = Math.min(witnesses.size() + NEIGHBOURS, MOST_COMPOSITES);
        for (int distance = 1; composites.size() < wanted; distance++) {
            for (int witness : witnesses) {
                for (int neighbour : new int[] {witness - distance, witness + distance}) {
                    if (neighbour >= 0 && neighbour < history.composites() && composites.size() < wanted) {
                        composites.add(neighbour);
                    }
                }
            }
        }
    }

    /** Keeps the events nearest in time to a witness. */
    private void chooseEvents() {
        NavigableSet<Integer> nearest =
                new TreeSet<>(Comparator.comparingInt(this::distance).thenComparing(event -> event));
        for (int composite : composites) {
            for (int event = history.admission(composite); event != Ints.NONE; event = history.next(event)) {
                nearest.add(event);
                if (nearest.size() > MOST_EVENTS) {
                    nearest.pollLast();
                }
            }
        }
        events.addAll(nearest);
        composites.retainAll(events.stream().map(history::composite).toList());
    }

    private int distance(int event) {
        int distance = focus.isEmpty() ? event : Integer.MAX_VALUE;
        for (int witness : focus) {
            distance = Math.min(distance, Math.abs(witness - event));
        }
        return distance;
    }
}
