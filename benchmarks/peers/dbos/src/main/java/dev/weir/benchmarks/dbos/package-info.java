/** The leaderboard and the saga on DBOS. */
@NullMarked
package dev.weir.benchmarks.dbos;

import org.jspecify.annotations.NullMarked;
