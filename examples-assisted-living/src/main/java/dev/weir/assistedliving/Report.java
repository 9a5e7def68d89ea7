package dev.weir.assistedliving;

import static java.time.ZoneOffset.UTC;

import dev.weir.assistedliving.Note.Topic;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** All that is recorded of one patient, each list in the order of time. */
public record Report(List<Reading> readings, List<Episode> episodes, List<Silence> silences, List<Note> timeline) {
    public List<Note> notes(Topic topic) {
        return timeline.stream().filter(note -> note.topic() == topic).toList();
    }

    public long count(Episode.Kind kind) {
        return episodes.stream().filter(episode -> episode.kind() == kind).count();
    }

    Report with(List<Note> more) {
        List<Note> merged = Stream.concat(timeline.stream(), more.stream())
                .sorted(Comparator.comparing(Note::time))
                .toList();
        return new Report(readings, episodes, silences, merged);
    }

    /** A time as the sensor's clock showed it. */
    public static String format(Instant time) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atOffset(UTC));
    }
}
