package dev.weir.assistedliving;

import dev.weir.Composition;
import dev.weir.Index;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.Tx;
import dev.weir.View;
import dev.weir.assistedliving.Note.Topic;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/** The tables: what has been recorded of each patient, and how each stands now. */
final class Chart {
    /** Sorts by patient and then by time, so one patient's rows are a range. */
    record When(String patient, Instant time) {}

    record Line(String patient, int number) {}

    static final Table<When, BigDecimal> READINGS = Table.of("readings", When.class, BigDecimal.class);
    static final Table<When, Episode> EPISODES = Table.of("episodes", When.class, Episode.class);
    static final Table<When, Silence> SILENCES = Table.of("silences", When.class, Silence.class);
    static final Table<Line, Note> NOTES = Table.of("notes", Line.class, Note.class);

    static final Table<String, Reading> LATEST = Table.of("latest", String.class, Reading.class);
    static final Table<String, Episode> OPEN_EPISODE = Table.of("open-episode", String.class, Episode.class);
    static final Table<String, String> UNACKNOWLEDGED = Table.of("unacknowledged", String.class, String.class);
    static final Table<String, Instant> WATCHED_SINCE = Table.of("watched-since", String.class, Instant.class);
    static final Table<String, Instant> ADMITTED_AT = Table.of("admitted-at", String.class, Instant.class);

    private static final Index<When, BigDecimal, When> READINGS_IN_ORDER = inOrder(READINGS);
    private static final Index<When, Episode, When> EPISODES_IN_ORDER = inOrder(EPISODES);
    private static final Index<When, Silence, When> SILENCES_IN_ORDER = inOrder(SILENCES);
    private static final Index<Line, Note, Line> NOTES_IN_ORDER =
            NOTES.orderedIndex("notes-in-order", Line.class, (line, note) -> line);

    private Chart() {}

    static void declare(Composition.Builder builder) {
        builder.tables(READINGS, EPISODES, SILENCES, NOTES)
                .tables(LATEST, OPEN_EPISODE, UNACKNOWLEDGED, WATCHED_SINCE, ADMITTED_AT)
                .indexes(READINGS_IN_ORDER, EPISODES_IN_ORDER, SILENCES_IN_ORDER, NOTES_IN_ORDER);
    }

    /** Adds a line to a patient's timeline. */
    static void note(Tx tx, String patient, Topic topic, String text) {
        List<Row<Line, Note>> last =
                tx.range(NOTES_IN_ORDER, linesOf(patient).descending().limit(1));
        int number = last.isEmpty() ? 1 : last.get(0).key().number() + 1;
        tx.put(NOTES, new Line(patient, number), new Note(tx.now(), topic, text));
    }

    static Report report(View view, String patient) {
        Range<When> always = Range.from(new When(patient, Instant.MIN)).through(new When(patient, Instant.MAX));
        List<Reading> readings = view.range(READINGS_IN_ORDER, always).stream()
                .map(row -> new Reading(patient, row.key().time(), row.value()))
                .toList();
        return new Report(
                readings,
                values(view.range(EPISODES_IN_ORDER, always)),
                values(view.range(SILENCES_IN_ORDER, always)),
                values(view.range(NOTES_IN_ORDER, linesOf(patient))));
    }

    private static Range<Line> linesOf(String patient) {
        return Range.from(new Line(patient, 1)).through(new Line(patient, Integer.MAX_VALUE));
    }

    private static <V> Index<When, V, When> inOrder(Table<When, V> table) {
        return table.orderedIndex(table.name() + "-in-order", When.class, (when, value) -> when);
    }

    private static <K, V> List<V> values(List<Row<K, V>> rows) {
        return rows.stream().map(Row::value).toList();
    }
}
