/** Changes a running server from another process. */
@NullMarked
package dev.weir.gateway.client;

import org.jspecify.annotations.NullMarked;
