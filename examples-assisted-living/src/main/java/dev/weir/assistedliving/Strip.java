package dev.weir.assistedliving;

import static java.time.ZoneOffset.UTC;

import dev.weir.assistedliving.Note.Topic;
import dev.weir.assistedliving.export.Unit;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** One span of time in a {@link Plot}. */
record Strip(Canvas canvas, Instant from, Duration span, int top, int height) {
    static final int LEFT = 56;
    static final int RIGHT = 1176;
    static final int ABOVE = 14;
    static final int BELOW = 22;

    /** The axis, in mg/dL. It holds all that a sensor reports; a value beyond it is drawn at its edge. */
    private static final double FLOOR = 20;

    private static final double CEILING = 430;
    private static final int MOST_TICKS = 13;
    private static final int BAR = 4;
    private static final int MOST_DOTS = 100;
    private static final int ROOM_FOR_LABEL = 50;
    private static final List<Integer> TICK_MINUTES = List.of(10, 30, 60, 120, 180, 360, 720, 1440);
    private static final List<Integer> LEVELS =
            List.of(Reading.LOW_BELOW, Reading.NORMAL_THROUGH, Reading.HIGH_ABOVE, 400);
    private static final DateTimeFormatter CLOCK = pattern("HH:mm");
    private static final DateTimeFormatter DAY = pattern("EEE d MMM");
    private static final DateTimeFormatter DATE = pattern("d MMM uuuu");

    void draw(Report report, Unit unit) {
        Instant last = report.readings().get(report.readings().size() - 1).time();
        for (Episode episode : report.episodes()) {
            shade(episode.kind() + "-tint", episode.start(), episode.end().orElse(last), height);
        }
        double normalTop = y(Reading.NORMAL_THROUGH);
        canvas.rect("normal", LEFT, normalTop, RIGHT - LEFT, y(Reading.NORMAL_FROM) - normalTop);
        for (Silence silence : report.silences()) {
            shade("silence", silence.start(), silence.end().orElse(last), height);
        }
        axes(unit);
        // The bar goes on over a silence, as its episode does.
        for (Episode episode : report.episodes()) {
            shade(episode.kind().toString(), episode.start(), episode.end().orElse(last), BAR);
        }
        trace(report.readings());
        for (Note alert : report.notes(Topic.ALERT)) {
            if (holds(alert.time())) {
                canvas.marker("alert", x(alert.time()), top - 1);
            }
        }
        canvas.rect("frame", LEFT, top, RIGHT - LEFT, height);
    }

    private void axes(Unit unit) {
        long minutes = TICK_MINUTES.stream()
                .filter(step -> span.toMinutes() <= (long) step * MOST_TICKS)
                .map(Integer::longValue)
                .findFirst()
                .orElse(span.toMinutes() / 7);
        DateTimeFormatter days = span.toDays() > MOST_TICKS ? DATE : DAY;
        for (Instant tick = from.truncatedTo(ChronoUnit.DAYS);
                x(tick) < RIGHT - ROOM_FOR_LABEL;
                tick = tick.plus(minutes, ChronoUnit.MINUTES)) {
            if (holds(tick)) {
                boolean midnight = tick.equals(tick.truncatedTo(ChronoUnit.DAYS));
                canvas.line("grid", x(tick), top, x(tick), top + height + 14);
                canvas.text("tick", x(tick) + 4, top + height + 14, (midnight ? days : CLOCK).format(tick));
            }
        }
        for (int level : LEVELS) {
            boolean threshold = level == Reading.LOW_BELOW || level == Reading.HIGH_ABOVE;
            canvas.line(threshold ? "threshold" : "grid", LEFT, y(level), RIGHT, y(level));
            canvas.text("end", LEFT - 6, y(level) + 4, unit.show(level));
        }
    }

    private void shade(String style, Instant start, Instant end, int depth) {
        if (x(start) < RIGHT && x(end) >= LEFT) {
            double left = Math.max(LEFT, x(start));
            canvas.rect(style, left, top, Math.max(1.5, Math.min(RIGHT, x(end)) - left), depth);
        }
    }

    /** The line breaks at each silence. A reading that the line would not show gets a dot. */
    private void trace(List<Reading> all) {
        List<Reading> readings =
                all.stream().filter(reading -> holds(reading.time())).toList();
        for (int i = 0; i < readings.size(); i++) {
            double x = x(readings.get(i).time());
            double y = y(readings.get(i).mgPerDl().doubleValue());
            boolean continues = i > 0 && isJoined(readings.get(i - 1), readings.get(i));
            boolean goesOn = i + 1 < readings.size() && isJoined(readings.get(i), readings.get(i + 1));
            canvas.pathTo(x, y, continues);
            if (readings.size() <= MOST_DOTS || !(continues || goesOn)) {
                canvas.dot("dot", x, y);
            }
        }
        canvas.endPath("trace");
    }

    private static boolean isJoined(Reading one, Reading next) {
        return !next.time().isAfter(one.time().plus(Monitoring.LONGEST_GAP));
    }

    private boolean holds(Instant time) {
        return !time.isBefore(from) && time.isBefore(from.plus(span));
    }

    private double x(Instant time) {
        return LEFT + (RIGHT - LEFT) * (double) (time.toEpochMilli() - from.toEpochMilli()) / span.toMillis();
    }

    private double y(double mgPerDl) {
        return top + height * (CEILING - Math.max(FLOOR, Math.min(CEILING, mgPerDl))) / (CEILING - FLOOR);
    }

    private static DateTimeFormatter pattern(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(UTC);
    }
}
