package dev.weir.core;

/**
 * What the core held at a seal, by inlet: each stream at its index, then invocations, then timers.
 *
 * @param active the unfinished composites that neither wait nor are parked
 * @param arrived how many submissions it has taken in since it was opened
 * @param arrivedBytes their size
 * @param waiting the composites that wait, are parked or are kept as failures
 */
@SuppressWarnings("ArrayRecordComponent") // Loads are never compared.
public record Load(int[] active, long[] arrived, long[] arrivedBytes, int waiting) {}
