/** Three calls, of which the last may fail and have the others compensated. */
@NullMarked
package dev.weir.benchmarks.saga;

import org.jspecify.annotations.NullMarked;
