package dev.weir.scheduler;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Works out when a repeating timer fires next. Times are milliseconds since the epoch. */
public final class Beats {
    private static final int MAX_CACHED = 1024;

    private final Map<String, ExecutionTime> parsed = new HashMap<>();

    /** The first beat after now that keeps the phase of the one that was due. */
    public static long afterPeriod(long due, long period, long now) {
        return due + (Math.floorDiv(now - due, period) + 1) * period;
    }

    /**
     * The first time after now that a cron expression names. The library is asked about wall-clock times alone, since
     * in a zone it drops a slot that daylight saving skips and repeats one that occurs twice.
     *
     * @throws IllegalArgumentException if the expression is bad or names no such time
     */
    public long afterCron(String expression, ZoneId zone, long now) {
        ExecutionTime times = parse(expression);
        Instant instant = Instant.ofEpochMilli(now);
        LocalDateTime local = LocalDateTime.ofInstant(instant, zone);
        long next =
                firstAfter(times, local, zone, now).orElseThrow(() -> bad(expression, "it names no time that exists"));
        ZoneOffsetTransition last = zone.getRules().previousTransition(instant.plusMillis(1));
        if (last != null && last.isGap() && instant.isBefore(last.getInstant().plus(last.getDuration()))) {
            // Skipped slots are moved past the gap, so one may still lie ahead though the wall clock has passed it.
            next = Math.min(
                    next,
                    firstAfter(times, local.minus(last.getDuration()), zone, now)
                            .orElse(next));
        }
        return next;
    }

    private static Optional<Long> firstAfter(ExecutionTime times, LocalDateTime local, ZoneId zone, long now) {
        Optional<ZonedDateTime> slot = times.nextExecution(local.withNano(0).atZone(ZoneOffset.UTC));
        while (slot.isPresent() && millis(slot.get(), zone) <= now) {
            slot = times.nextExecution(slot.get());
        }
        return slot.map(time -> millis(time, zone));
    }

    private static long millis(ZonedDateTime wallClock, ZoneId zone) {
        return wallClock.toLocalDateTime().atZone(zone).toInstant().toEpochMilli();
    }

    private ExecutionTime parse(String expression) {
        if (parsed.size() >= MAX_CACHED) {
            parsed.clear();
        }
        try {
            return parsed.computeIfAbsent(
                    expression,
                    text -> ExecutionTime.forCron(
                            new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX)).parse(text)));
        } catch (IllegalArgumentException e) {
            throw bad(expression, String.valueOf(e.getMessage()));
        }
    }

    private static IllegalArgumentException bad(String expression, String why) {
        return new IllegalArgumentException(
                "\"" + expression + "\" is no cron expression of minute, hour, day, month" + " and weekday: " + why);
    }
}
