/** What every protocol of devices shares: normalisation on the way in, and the register on the way out. */
@NullMarked
package dev.weir.gateway.devices;

import org.jspecify.annotations.NullMarked;
