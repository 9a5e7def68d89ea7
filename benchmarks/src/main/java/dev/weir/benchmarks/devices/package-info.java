/** Devices' events through a layered graph, and over MQTT beside Mosquitto. */
@NullMarked
package dev.weir.benchmarks.devices;

import org.jspecify.annotations.NullMarked;
