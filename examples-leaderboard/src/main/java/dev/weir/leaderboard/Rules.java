package dev.weir.leaderboard;

/**
 * A contest's settings, which it keeps for life.
 *
 * @param contestants how many start; they are numbered from 1
 * @param trendEvery how many accepted votes make a group, whose top three are trending
 * @param eliminateEvery after how many accepted votes the lowest contestant goes
 */
public record Rules(int contestants, int trendEvery, int eliminateEvery, Mode mode) {
    public static final int MAX_CONTESTANTS = 100_000;
    public static final Rules DEFAULT = new Rules(12, 100, 20_000, Mode.STRICT);

    public Rules {
        if (contestants < 1 || contestants > MAX_CONTESTANTS || trendEvery < 1 || eliminateEvery < 1) {
            throw new IllegalArgumentException(
                    "A contest has 1 to 100,000 contestants, and at least 1 vote to a trend and to an elimination.");
        }
    }
}
