/** The services, each a row of the table of routes. */
@NullMarked
package dev.weir.gateway.routes;

import org.jspecify.annotations.NullMarked;
