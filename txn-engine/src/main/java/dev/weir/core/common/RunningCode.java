package dev.weir.core.common;

/** The user's code that is running on the core's thread. */
public interface RunningCode {
    /** The subject of a sentence about it. */
    String describe();

    /** Each run has an object of its own, or changes this number. So a watchdog can tell one long run from many short ones. */
    default int uses() {
        return 0;
    }
}
