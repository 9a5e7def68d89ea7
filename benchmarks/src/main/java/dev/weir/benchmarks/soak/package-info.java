/** A long run at a steady rate, which shows whether anything grows. */
@NullMarked
package dev.weir.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
