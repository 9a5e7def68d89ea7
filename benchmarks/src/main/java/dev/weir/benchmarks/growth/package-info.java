/** What ten times the size does to time and heap. */
@NullMarked
package dev.weir.benchmarks.growth;

import org.jspecify.annotations.NullMarked;
