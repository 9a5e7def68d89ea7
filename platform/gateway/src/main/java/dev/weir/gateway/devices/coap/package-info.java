/** CoAP, with observe and block-wise transfers. */
@NullMarked
package dev.weir.gateway.devices.coap;

import org.jspecify.annotations.NullMarked;
