package dev.weir.query;

/**
 * How far live evaluation has come.
 *
 * @param through the last instant that was evaluated
 * @param lateClaimed the time that the last late report claimed, of whatever signal
 * @param lateMoved the instant to which that was moved
 */
record Watermark(long through, long lateClaimed, long lateMoved) {
    static final long NONE = Long.MIN_VALUE;
    static final Watermark START = new Watermark(NONE, NONE, NONE);

    Watermark past(long instant) {
        return new Watermark(instant, lateClaimed, lateMoved);
    }
}
