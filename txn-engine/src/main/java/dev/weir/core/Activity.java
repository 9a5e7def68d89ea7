package dev.weir.core;

/** One run of the user's code on the core's thread. Each run is another object, so a watchdog can tell them apart. */
public interface Activity {
    /** The subject of a sentence about it. */
    String describe();
}
