package dev.weir.query;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Places times across a drawing, and chooses round ones to label. */
record TimeAxis(long first, long last, int left, int width) {
    private static final int MOST_TICKS = 9;
    private static final long SECOND = 1000;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final List<Long> STEPS = List.of(
            1L,
            5L,
            20L,
            100L,
            250L,
            SECOND,
            2 * SECOND,
            5 * SECOND,
            15 * SECOND,
            30 * SECOND,
            MINUTE,
            2 * MINUTE,
            5 * MINUTE,
            15 * MINUTE,
            30 * MINUTE,
            HOUR,
            3 * HOUR,
            6 * HOUR,
            12 * HOUR,
            DAY,
            2 * DAY,
            7 * DAY);

    /** The pixel in which a time falls, counted from the axis's start. */
    int column(long time) {
        return (int) Math.round((double) width * (Math.min(time, last) - first) / Math.max(1, last - first));
    }

    /** The labels, by their times. */
    Map<Long, String> ticks() {
        long least = (last - first) / MOST_TICKS;
        long step = STEPS.stream().filter(round -> round > least).findFirst().orElse((least / DAY + 1) * DAY);
        DateTimeFormatter format =
                DateTimeFormatter.ofPattern(pattern(step), Locale.ENGLISH).withZone(ZoneOffset.UTC);
        Map<Long, String> ticks = new LinkedHashMap<>();
        for (long time = first + Math.floorMod(-first, step); time <= last; time += step) {
            ticks.put(time, format.format(Instant.ofEpochMilli(time)));
        }
        return ticks;
    }

    private static String pattern(long step) {
        if (step >= HOUR) {
            return step >= DAY ? "d MMM uuuu" : "d MMM HH:mm";
        }
        if (step >= SECOND) {
            return step >= MINUTE ? "HH:mm" : "HH:mm:ss";
        }
        return "HH:mm:ss.SSS";
    }
}
