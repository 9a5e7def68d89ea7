/** The one way in and the one way out of a stream, whatever the protocol. */
@NullMarked
package dev.weir.gateway.streams;

import org.jspecify.annotations.NullMarked;
