/** The simulation host: the real core, with each thing that threads would do as a step. Not public API. */
@NullMarked
package dev.weir.testkit.host;

import org.jspecify.annotations.NullMarked;
