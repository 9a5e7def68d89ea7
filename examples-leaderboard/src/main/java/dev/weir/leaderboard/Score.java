package dev.weir.leaderboard;

import java.util.Comparator;

/** A contestant's line on the board. */
public record Score(int contestant, int votes) {
    /** Most votes first, and of equals the lower number. */
    public static final Comparator<Score> BEST_FIRST =
            Comparator.comparingInt(Score::votes).reversed().thenComparingInt(Score::contestant);
}
