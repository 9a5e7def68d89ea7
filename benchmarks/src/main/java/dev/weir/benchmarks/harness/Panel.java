package dev.weir.benchmarks.harness;

import java.util.List;

/** A part of the chart: bars on one scale. */
public record Panel(String title, String subtitle, List<Bar> bars) {
    public record Bar(String label, Figure figure) {
        public static Bar of(Entrant entrant, String measure) {
            return new Bar(entrant.label(), entrant.figure(measure));
        }
    }

    public static Panel of(String title, String measure, List<Entrant> entrants) {
        return new Panel(
                title,
                measure,
                entrants.stream().map(entrant -> Bar.of(entrant, measure)).toList());
    }
}
