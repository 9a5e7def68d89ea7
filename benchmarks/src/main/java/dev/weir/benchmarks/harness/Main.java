package dev.weir.benchmarks.harness;

import java.util.List;
import java.util.stream.Stream;

/** A main class with its arguments. */
public record Main(Jar jar, String className, List<String> arguments) {
    public static Main of(Jar jar, String className, Object... arguments) {
        return new Main(
                jar, className, Stream.of(arguments).map(String::valueOf).toList());
    }

    public static Main of(Class<?> type, Object... arguments) {
        return of(Jar.BENCHMARKS, type.getName(), arguments);
    }
}
