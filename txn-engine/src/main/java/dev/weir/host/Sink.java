package dev.weir.host;

import dev.weir.engine.Output;
import java.util.List;

/** A subscriber, with wherever its position is kept. */
interface Sink<T> {
    /** Where it left off. A new one starts, for good, at the given position. */
    long open(long start);

    /**
     * Takes some outputs, and moves its position on to {@code through}. If it throws, {@link #position} says how far it
     * has come.
     */
    void take(List<Output<T>> outputs, long through) throws Exception;

    /** The most outputs that it wants at once. */
    int appetite();

    long position();

    /** Stores its position, if taking did not. */
    void save();
}
