package dev.weir.assistedliving;

import static java.time.ZoneOffset.UTC;

import dev.weir.Program;
import dev.weir.Signal;
import dev.weir.assistedliving.Note.Topic;
import dev.weir.assistedliving.Treatment.Examination;
import dev.weir.assistedliving.Treatment.Finding;
import dev.weir.assistedliving.Treatment.Prescription;
import dev.weir.assistedliving.Treatment.Watch;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Position;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A day of Emily's. The morning is the paper's story, and the afternoon is how it might have gone instead. This class
 * only feeds in what sensor, physician and lab do: the timeline is what the composition makes of it.
 */
final class Story {
    static final String EMILY = "Emily";

    private static final LocalDate DAY = LocalDate.of(2025, 3, 3);
    private static final List<String> TESTS = List.of("sugar", "insulin", "oxygen saturation");
    private static final Duration BETWEEN_READINGS = Duration.ofMinutes(20);

    /** In mg/dL, from eight in the morning. */
    private static final List<Integer> GLUCOSE = List.of(
            132, 158, 204, 268, 291, 274, 231, 172, 148, 131, 122, 118, 126, 149, 163, 155, 141, 138, 152, 177, 198,
            221, 243, 249, 287, 318, 342, 361, 379, 386, 391, 394);

    private final Engine engine;
    private final NavigableMap<Instant, Runnable> script = new TreeMap<>();
    private final List<Note> narration = new ArrayList<>();

    private Story(Engine engine) {
        this.engine = engine;
    }

    /** Telling it again, whole or after a crash, repeats no step. */
    static Report tell(Engine engine) {
        Story story = new Story(engine);
        story.sensor();
        story.morning();
        story.afternoon();
        story.script.forEach((time, step) -> {
            engine.advanceTo(time.minusMillis(1));
            step.run();
        });
        engine.advanceTo(story.script.lastKey());
        return engine.read(view -> Chart.report(view, EMILY)).with(story.narration);
    }

    private void morning() {
        narrate("08:50", "Emily, who is 70 and has diabetes, feels dizzy and has a headache.");
        invoke("09:08", Treatment.WATCH, new Watch(EMILY, true));
        invoke("09:09", Treatment.EXAMINE, new Examination("morning", EMILY, TESTS));
        signal("09:31", Treatment.LAB_RESULT, "morning", new Finding(true, "Sugar is high, and insulin is low."));
        invoke("09:33", Treatment.PRESCRIBE, new Prescription(EMILY, "Take your insulin, drink water, eat no sweets."));
        narrate("09:38", "Her son comes by.");
        signal(
                "10:38",
                Treatment.VITAL_SIGNS,
                "morning",
                new Finding(false, "Checks the vital signs: all are back to normal."));
        invoke("10:39", Treatment.WATCH, new Watch(EMILY, false));
    }

    private void afternoon() {
        narrate("15:55", "The paper's story ends there. But suppose that the afternoon goes worse.");
        invoke("16:09", Treatment.EXAMINE, new Examination("afternoon", EMILY, TESTS));
        signal(
                "17:10",
                Treatment.VITAL_SIGNS,
                "afternoon",
                new Finding(true, "Checks the vital signs: they have not improved."));
        signal("17:45", Treatment.LAB_RESULT, "afternoon", new Finding(true, "Sugar is very high, and oxygen is low."));
        invoke("18:05", Admission.ADMIT, EMILY);
    }

    private void sensor() {
        Instant time = at("08:00");
        for (int level : GLUCOSE) {
            Reading reading = new Reading(EMILY, time, BigDecimal.valueOf(level));
            script.put(time, () -> engine.submit(Monitoring.SENSORS, once(reading, reading.time())));
            time = time.plus(BETWEEN_READINGS);
        }
    }

    private <I> void invoke(String clock, Program<I> program, I input) {
        script.put(
                at(clock), () -> engine.invoke(program, once(input, at(clock)).key(EMILY)));
    }

    /** A signal has no time of its own, so the clock is moved first. Sent twice, the second is never claimed. */
    private void signal(String clock, Signal<Finding> signal, String examination, Finding finding) {
        script.put(at(clock), () -> {
            engine.advanceTo(at(clock));
            engine.signal(signal, examination, finding).join();
        });
    }

    private void narrate(String clock, String text) {
        narration.add(new Note(at(clock), Topic.HOME, text));
    }

    private static <T> Batch<T> once(T value, Instant time) {
        return Batch.of(value).at(time).position(new Position("story", time.getEpochSecond()));
    }

    private static Instant at(String clock) {
        return DAY.atTime(LocalTime.parse(clock)).toInstant(UTC);
    }
}
