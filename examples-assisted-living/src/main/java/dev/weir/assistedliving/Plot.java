package dev.weir.assistedliving;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;

import dev.weir.assistedliving.Note.Topic;
import dev.weir.assistedliving.export.Unit;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.Stream;

/** Draws a report as SVG: the trace with its episodes, silences and alerts, a week to a strip. It writes no user's text. */
public final class Plot {
    private static final int WIDTH = 1200;
    private static final int TOP = 84;
    private static final int BOTTOM = 26;
    private static final int MOST_STRIPS = 26;
    private static final Duration WEEK = Duration.ofDays(7);
    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH).withZone(UTC);

    private static final String STYLE = """
            text { font-family: 'DejaVu Sans', Verdana, sans-serif; font-size: 11px; fill: #566070 }
            .title { font-size: 18px; font-weight: bold; fill: #1f2937 }
            .summary { font-size: 12px }
            .end { text-anchor: end }
            .page { fill: #ffffff }
            .frame { fill: none; stroke: #cbd2dc }
            .grid { stroke: #64748b; stroke-opacity: 0.18 }
            .threshold { stroke: #9aa4b2; stroke-dasharray: 3 3 }
            .normal { fill: #dcf1e3 }
            .high { fill: #e98a0b }
            .high-tint { fill: #fdebc8 }
            .low { fill: #d62839 }
            .low-tint { fill: #fad0d3 }
            .silence { fill: #e2e5ea }
            .trace { fill: none; stroke: #1e3a5f; stroke-width: 1.3; stroke-linejoin: round; stroke-linecap: round }
            .dot { fill: #1e3a5f }
            .alert { fill: #6d28d9 }
            """;

    private final Report report;
    private final Unit unit;
    private final Canvas canvas = new Canvas();

    private Plot(Report report, Unit unit) {
        this.report = report;
        this.unit = unit;
    }

    /** The report must have a reading. */
    public static String svg(Report report, Unit unit) {
        return new Plot(report, unit).draw();
    }

    private String draw() {
        Instant first = report.readings().get(0).time();
        Instant last = report.readings().get(report.readings().size() - 1).time();
        heading(first, last);

        ChronoUnit grain = Duration.between(first, last).toDays() < 2 ? ChronoUnit.HOURS : ChronoUnit.DAYS;
        Instant start = first.truncatedTo(grain);
        Duration whole = Duration.between(start, last.truncatedTo(grain).plus(1, grain));
        long weeks = whole.minusMillis(1).dividedBy(WEEK) + 1;
        Duration span = weeks == 1 ? whole : WEEK.multipliedBy((weeks - 1) / MOST_STRIPS + 1);
        int height = weeks == 1 ? 380 : 110;

        int top = TOP;
        for (Instant from = start; !from.isAfter(last); from = from.plus(span)) {
            new Strip(canvas, from, span, top + Strip.ABOVE, height).draw(report, unit);
            top += Strip.ABOVE + height + Strip.BELOW;
        }
        canvas.text("end", Strip.RIGHT, top + 10, "An example, and no medical device.");
        return canvas.toSvg(WIDTH, top + BOTTOM, STYLE);
    }

    private void heading(Instant first, Instant last) {
        String days = Stream.of(first, last).map(DATE::format).distinct().collect(joining(" to "));
        canvas.text("title", Strip.LEFT, 34, "Glucose in " + unit + ", " + days);
        canvas.text(
                "summary",
                Strip.LEFT,
                55,
                String.format(Locale.ROOT, "Readings: %,d", report.readings().size()));

        int x = Strip.LEFT;
        x = key(x, "normal", "Normal, " + unit.show(Reading.NORMAL_FROM) + " to " + unit.show(Reading.NORMAL_THROUGH));
        x = key(x, "high", "High episodes: " + report.count(Episode.Kind.HIGH));
        x = key(x, "low", "Low episodes: " + report.count(Episode.Kind.LOW));
        x = key(x, "silence", "Silences: " + report.silences().size());
        canvas.marker("alert", x + 7, 75);
        canvas.text(
                "summary", x + 20, 75, "Alerts: " + report.notes(Topic.ALERT).size());
    }

    /** Draws one entry of the legend, and says where the next begins. */
    private int key(int x, String style, String label) {
        canvas.rect(style, x, 65, 14, 12);
        canvas.text("summary", x + 20, 75, label);
        return x + 44 + 7 * label.length();
    }
}
