/** DiSPL, the stream language of Dioptase, compiled to closures. */
@NullMarked
package dev.weir.scripts.displ;

import org.jspecify.annotations.NullMarked;
