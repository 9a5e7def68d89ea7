/** Turns the values that Weir stores into compact bytes and back. */
@NullMarked
package dev.weir.codec;

import org.jspecify.annotations.NullMarked;
