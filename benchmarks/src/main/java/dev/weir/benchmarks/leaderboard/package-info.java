/** The leaderboard, and what its peers share. */
@NullMarked
package dev.weir.benchmarks.leaderboard;

import org.jspecify.annotations.NullMarked;
