package dev.weir.core;

import dev.weir.graph.Graph;
import java.util.List;

/**
 * What the core held at a seal, by inlet: each stream at its index, then invocations, then timers.
 * @param graph the composition whose inlets these are
 * @param active the unfinished composites that neither wait nor are parked
 * @param arrived how many submissions it has taken in under this composition
 * @param arrivedBytes their size
 * @param waiting the composites that wait, are parked or are kept as failures
 * @param paused the paused units and streams, in words
 */
@SuppressWarnings("ArrayRecordComponent") // Loads are never compared.
public record Load(
        Graph graph,
        int[] active,
        long[] arrived,
        long[] arrivedBytes,
        int waiting,
        int parked,
        List<String> paused,
        long heapBytes) {}
