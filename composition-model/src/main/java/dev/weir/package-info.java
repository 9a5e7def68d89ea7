/**
 * What users declare and call. A {@link dev.weir.Composition} is a graph of {@link dev.weir.Program}s over {@link
 * dev.weir.Table}s and {@link dev.weir.Source}s; each program works through a {@link dev.weir.Tx}.
 */
@NullMarked
package dev.weir;

import org.jspecify.annotations.NullMarked;
