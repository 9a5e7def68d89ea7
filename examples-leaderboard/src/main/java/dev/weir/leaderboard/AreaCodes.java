package dev.weir.leaderboard;

import java.time.Instant;
import java.util.Map;

/** The standing votes at one moment, by the area code of their phones. */
public record AreaCodes(Instant time, Map<Integer, Integer> votes) {}
