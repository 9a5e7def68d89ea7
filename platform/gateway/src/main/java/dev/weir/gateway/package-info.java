/** The server: a platform of topologies behind HTTP. */
@NullMarked
package dev.weir.gateway;

import org.jspecify.annotations.NullMarked;
