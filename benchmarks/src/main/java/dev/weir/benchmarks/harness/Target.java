package dev.weir.benchmarks.harness;

import java.util.Optional;

/** A bound on a figure, or on its ratio to another. */
public record Target(String title, Figure figure, Optional<Figure> to, boolean isFloor, double bound) {
    public static Target atLeast(double ratio, String title, Figure figure, Figure to) {
        return new Target(title, figure, Optional.of(to), true, ratio);
    }

    public static Target atMost(double ratio, String title, Figure figure, Figure to) {
        return new Target(title, figure, Optional.of(to), false, ratio);
    }

    public static Target atMost(double value, String title, Figure figure) {
        return new Target(title, figure, Optional.empty(), false, value);
    }

    public boolean isMetBy(double value) {
        return isFloor ? value >= bound : value <= bound;
    }
}
