package dev.weir.core;

/** The times that the host last handed in, in milliseconds. None of them goes back. */
final class Clocks {
    /** The engine's clock, which programs, timers, waits and expiry follow: the wall's, or the input's. */
    long now;

    /** The wall clock, by which the journal ages. */
    long wall;

    /** A clock that never jumps, for back-offs, rates and queue delay. It starts from the wall clock at each open. */
    long steady;
}
