/** Runs entrants in JVMs of their own, checks their results and keeps their figures. */
@NullMarked
package dev.weir.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
