/** The time from submission to durable outcome. */
@NullMarked
package dev.weir.benchmarks.latency;

import org.jspecify.annotations.NullMarked;
