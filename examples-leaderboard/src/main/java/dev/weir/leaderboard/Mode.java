package dev.weir.leaderboard;

import java.util.Locale;

/** How a vote's programs are grouped into units. */
public enum Mode {
    /** One unit: the contest is exactly a serial loop over the votes. */
    STRICT,
    /** Three units: trends and eliminations may lag behind the count, and overtake each other. */
    RELAXED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
