package dev.weir.leaderboard;

/** What became of a ballot. Of the reasons to reject one, the first that applies is given. */
public enum Verdict {
    ACCEPTED,
    /** There is a winner already. */
    CLOSED,
    /** That is no phone number. */
    PHONE,
    /** There is no such contestant, or no longer. */
    CONTESTANT,
    /** The phone has a standing vote. */
    DUPLICATE
}
