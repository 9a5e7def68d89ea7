package dev.weir.benchmarks.latency;

import dev.weir.benchmarks.harness.Figures;
import org.HdrHistogram.Histogram;

/** A histogram of nanoseconds, printed in milliseconds. */
final class Latencies {
    private final Histogram histogram = new Histogram(3);

    static String median(String of) {
        return "median " + of + ", ms";
    }

    static String p99(String of) {
        return "p99 " + of + ", ms";
    }

    void add(long nanos) {
        histogram.recordValue(nanos);
    }

    long count() {
        return histogram.getTotalCount();
    }

    void print(String of) {
        if (count() == 0) {
            throw new IllegalStateException("Nothing was measured " + of + ".");
        }
        Figures.print(median(of), histogram.getValueAtPercentile(50) / 1e6);
        Figures.print(p99(of), histogram.getValueAtPercentile(99) / 1e6);
    }
}
