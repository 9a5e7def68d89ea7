/** What the command line needs to change a server: topologies on this disk, and the calls that send them. */
@NullMarked
package dev.weir.gateway.changes;

import org.jspecify.annotations.NullMarked;
