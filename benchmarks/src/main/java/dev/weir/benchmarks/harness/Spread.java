package dev.weir.benchmarks.harness;

import java.util.List;

/** One measure over the rounds. */
public record Spread(double median, double least, double most) {
    static Spread of(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int count = sorted.size();
        return new Spread(
                (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2, sorted.get(0), sorted.get(count - 1));
    }
}
