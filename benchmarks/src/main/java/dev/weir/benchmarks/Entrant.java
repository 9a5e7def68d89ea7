package dev.weir.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * A program to time. It prints its result, and nothing else, on standard output.
 *
 * @param arguments from a directory that is new for each round, and shared by that round's entrants
 */
record Entrant(String name, String mainClass, Function<Path, List<String>> arguments) {}
