/** The leaderboard on Kafka Streams. */
@NullMarked
package dev.weir.benchmarks.kafka;

import org.jspecify.annotations.NullMarked;
