/**
 * A televised vote. {@code Leaderboard} is the composition, and the place to start reading; {@link
 * dev.weir.leaderboard.Contest} runs it on an engine.
 */
@NullMarked
package dev.weir.leaderboard;

import org.jspecify.annotations.NullMarked;
