package dev.weir;

import java.time.Duration;

/** How often, and how soon, a unit is tried again after an exception. Failures are counted across restarts. */
public final class Retry {
    private final int attempts;
    private final Duration first;
    private final Duration longest;
    private final double jitter;

    private Retry(int attempts, Duration first, Duration longest, double jitter) {
        this.attempts = attempts;
        this.first = first;
        this.longest = longest;
        this.jitter = jitter;
    }

    /** Gives up after this many failures. It backs off from 50 ms to 30 s, with a jitter of 0.2. */
    public static Retry attempts(int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("A retry policy needs at least 1 attempt, not " + attempts + ".");
        }
        return new Retry(attempts, Duration.ofMillis(50), Duration.ofSeconds(30), 0.2);
    }

    public static Retry never() {
        return attempts(1);
    }

    public static Retry forever() {
        return attempts(Integer.MAX_VALUE);
    }

    /** Waits {@code first} after the first failure, and twice as long after each further one, up to {@code longest}. */
    public Retry backOff(Duration first, Duration longest) {
        Durations.notNegative("The first back-off", first);
        if (Durations.notNegative("The longest back-off", longest).compareTo(first) < 0) {
            throw new IllegalArgumentException(
                    "The longest back-off, " + longest + ", is below the first, " + first + ".");
        }
        return new Retry(attempts, first, longest, jitter);
    }

    /** Shortens each wait by a random part of it, up to this fraction, so that retries do not arrive together. */
    public Retry jitter(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("Jitter is a fraction from 0 to 1, not " + fraction + ".");
        }
        return new Retry(attempts, first, longest, fraction);
    }

    /** Whether another attempt follows this many failures. */
    public boolean allowsAnother(int failures) {
        return failures < attempts;
    }

    /** The wait after this many failures, for a random draw from 0 to 1. */
    public Duration waitAfter(int failures, double draw) {
        double full = Math.min((double) longest.toMillis(), Math.scalb((double) first.toMillis(), failures - 1));
        return Duration.ofMillis(Math.round(full * (1 - jitter * draw)));
    }
}
