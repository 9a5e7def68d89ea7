/** Simulated sensors and actuators. */
@NullMarked
package dev.weir.topology.devices;

import org.jspecify.annotations.NullMarked;
