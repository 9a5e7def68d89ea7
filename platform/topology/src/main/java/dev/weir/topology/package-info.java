/** Topologies: the running {@link dev.weir.topology.Platform}, and what operators, sensors and actuators implement. */
@NullMarked
package dev.weir.topology;

import org.jspecify.annotations.NullMarked;
