/** A heavy node under a load that swings. */
@NullMarked
package dev.weir.benchmarks.swing;

import org.jspecify.annotations.NullMarked;
