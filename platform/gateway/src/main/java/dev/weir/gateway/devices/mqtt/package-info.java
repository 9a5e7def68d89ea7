/** MQTT 3.1.1 and 5. Everything here runs on the gateway's event loop. */
@NullMarked
package dev.weir.gateway.devices.mqtt;

import org.jspecify.annotations.NullMarked;
