package dev.weir.engine;

/** Work that waits for an operator to retry it, resolve it, or roll its composite back. */
public record Parked(long id, String unit, Stage stage, String reason) {
    /** What the unit was about. */
    public enum Stage {
        FORWARD,
        CLEANUP,
        COMPENSATION
    }
}
