/** JSON as Weir's own modules read and write it. None of it is public API. */
@NullMarked
package dev.weir.topology.json;

import org.jspecify.annotations.NullMarked;
