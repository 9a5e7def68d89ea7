/** What the gateway and the script languages need of a platform. None of it is public API. */
@NullMarked
package dev.weir.topology.server;

import org.jspecify.annotations.NullMarked;
