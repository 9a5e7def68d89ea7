package dev.weir.store;

/** The parts of the journal. They are written together, and read and trimmed apart. */
public enum Log {
    /** Changed rows and checkpoint slices: all that recovery reads. */
    STATE,
    /** What ended composites did, for late rollback. */
    ARCHIVE,
    /** The batches of derived streams. */
    OUTPUT,
    /** The execution history, if the store records one. */
    HISTORY
}
