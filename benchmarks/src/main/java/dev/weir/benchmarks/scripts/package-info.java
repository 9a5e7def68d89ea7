/** Scripts beside a built-in operator. */
@NullMarked
package dev.weir.benchmarks.scripts;

import org.jspecify.annotations.NullMarked;
