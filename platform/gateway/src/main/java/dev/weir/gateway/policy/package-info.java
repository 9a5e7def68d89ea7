/** Who owns a stream, who may read it, what is derived from it, and how it is encrypted for those outside. */
@NullMarked
package dev.weir.gateway.policy;

import org.jspecify.annotations.NullMarked;
