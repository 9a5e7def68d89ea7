/**
 * Weir beside its peers. A workload makes its input and lists its entrants. An entrant is a main class that prints its
 * figures and its result; any of them can also be started by hand, under a profiler.
 */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
