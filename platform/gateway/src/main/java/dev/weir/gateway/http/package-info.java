/** Turns a table of routes into a guarded HTTP server and its description. It knows no route itself. */
@NullMarked
package dev.weir.gateway.http;

import org.jspecify.annotations.NullMarked;
