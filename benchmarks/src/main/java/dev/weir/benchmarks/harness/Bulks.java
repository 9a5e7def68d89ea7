package dev.weir.benchmarks.harness;

import dev.weir.Source;
import dev.weir.engine.Engine;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Numbered input for an engine, a thousand batches at a time. */
public final class Bulks {
    public static final int SIZE = 1_000;

    private Bulks() {}

    /** Returns once each batch has ended or can only wait, and that is durable. */
    public static <T> void submit(Engine engine, Source<T> stream, int from, int to, IntFunction<T> batch) {
        for (int first = from; first < to; first += SIZE) {
            engine.submitAll(
                    stream,
                    IntStream.range(first, Math.min(to, first + SIZE))
                            .mapToObj(batch)
                            .toList());
        }
        engine.awaitIdle();
    }
}
