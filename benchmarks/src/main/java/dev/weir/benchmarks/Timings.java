package dev.weir.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One entrant's times, in seconds. */
final class Timings {
    private final List<Double> sorted = new ArrayList<>();

    void add(double seconds) {
        sorted.add(seconds);
        Collections.sort(sorted);
    }

    double median() {
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double least() {
        return sorted.get(0);
    }

    double most() {
        return sorted.get(sorted.size() - 1);
    }
}
