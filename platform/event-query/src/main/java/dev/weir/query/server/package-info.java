/** What the gateway needs of event queries. None of it is public API. */
@NullMarked
package dev.weir.query.server;

import org.jspecify.annotations.NullMarked;
