/** The built-in operators. */
@NullMarked
package dev.weir.topology.operators;

import org.jspecify.annotations.NullMarked;
