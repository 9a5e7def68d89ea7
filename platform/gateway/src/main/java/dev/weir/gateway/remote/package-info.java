/** Whatever this server asks of other hosts: their streams, webhooks and migration. */
@NullMarked
package dev.weir.gateway.remote;

import org.jspecify.annotations.NullMarked;
