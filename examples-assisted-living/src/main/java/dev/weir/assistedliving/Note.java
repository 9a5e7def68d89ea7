package dev.weir.assistedliving;

import java.time.Instant;

/** A line of a patient's timeline. */
public record Note(Instant time, Topic topic, String text) {
    /** What a note is about. */
    public enum Topic {
        HOME,
        SENSOR,
        ALERT,
        PAGE,
        TEXT,
        PHYSICIAN,
        FEED,
        LAB,
        HOSPITAL
    }
}
