package dev.weir.gateway.streams;

/** How a message spells its items. */
public enum Format {
    /** JSON if it begins with a brace or a bracket, and otherwise CSV. */
    AUTO,
    /** An object, an array of objects, or JSON Lines. */
    JSON,
    CSV,
    /** What a reader of a stream gets, with times and positions. */
    ENTRIES
}
