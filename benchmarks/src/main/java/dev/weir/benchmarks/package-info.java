/**
 * Whole processes, timed side by side. A workload is a subcommand of {@link dev.weir.benchmarks.Benchmarks} that makes
 * its input and lists its entrants; a system joins one as a main class that prints the workload's result.
 */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
