/** Compiles topologies to a composition, and runs it. */
@NullMarked
package dev.weir.topology.runtime;

import org.jspecify.annotations.NullMarked;
