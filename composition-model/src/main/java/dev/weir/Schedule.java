package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a timer fires. After downtime an overdue timer fires once; a repeating one then keeps its phase. */
public final class Schedule {
    private final @Nullable Instant at;
    private final Duration delay;
    private final @Nullable Duration period;
    private final @Nullable Cron cron;
    private final boolean replaces;
    private final boolean stands;

    /** A cron expression and the zone whose wall clock it follows. */
    public record Cron(String expression, ZoneId zone) {}

    private Schedule(
            @Nullable Instant at,
            Duration delay,
            @Nullable Duration period,
            @Nullable Cron cron,
            boolean replaces,
            boolean stands) {
        this.at = at;
        this.delay = delay;
        this.period = period;
        this.cron = cron;
        this.replaces = replaces;
        this.stands = stands;
    }

    public static Schedule now() {
        return after(Duration.ZERO);
    }

    public static Schedule after(Duration delay) {
        return new Schedule(null, Durations.notNegative("A timer's delay", delay), null, null, true, false);
    }

    /** Once, at this time, or now if it has passed. */
    public static Schedule at(Instant time) {
        return new Schedule(time, Duration.ZERO, null, null, true, false);
    }

    /** After one period, and after each further one. */
    public static Schedule every(Duration period) {
        return after(period).thenEvery(period);
    }

    /**
     * By a Unix cron expression of five fields. A time that daylight saving skips fires as much later as the clock
     * jumped; one that occurs twice fires the first time. A bad expression fails the unit that sets it.
     */
    public static Schedule cron(String expression, ZoneId zone) {
        return new Schedule(null, Duration.ZERO, null, new Cron(expression, zone), true, false);
    }

    /** Repeats after the first firing. */
    public Schedule thenEvery(Duration period) {
        if (cron != null) {
            throw new IllegalArgumentException("A cron schedule repeats by itself, so it takes no period.");
        }
        return new Schedule(at, delay, Durations.positive("A timer's period", period), null, replaces, stands);
    }

    /** Leaves a pending timer of the same key as it is, instead of replacing it. */
    public Schedule unlessPending() {
        return new Schedule(at, delay, period, cron, false, stands);
    }

    /** Keeps the timer when the composite that set it is rolled back, which would otherwise withdraw it. */
    public Schedule standing() {
        return new Schedule(at, delay, period, cron, replaces, true);
    }

    /** The first firing of a schedule that is not a cron expression. */
    public Instant firstFrom(Instant now) {
        return at == null ? now.plus(delay) : at;
    }

    public Optional<Duration> period() {
        return Optional.ofNullable(period);
    }

    public Optional<Cron> cronExpression() {
        return Optional.ofNullable(cron);
    }

    public boolean isStanding() {
        return stands;
    }

    public boolean replacesPending() {
        return replaces;
    }
}
