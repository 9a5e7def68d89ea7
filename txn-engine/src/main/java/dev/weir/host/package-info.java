/** What stands around the core: the parts that every host shares, and the embedded host's threads. Not public API. */
@NullMarked
package dev.weir.host;

import org.jspecify.annotations.NullMarked;
