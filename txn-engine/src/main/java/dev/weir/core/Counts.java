package dev.weir.core;

import dev.weir.Status;
import dev.weir.graph.Graph;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a core has done since it was opened. */
@SuppressWarnings("EnumOrdinal") // The counts live in memory only.
final class Counts {
    /** One unit's, which outlast changes of the composition for as long as it has that name. */
    static final class OfUnit {
        long committed;
        long failed;
        long shed;
    }

    /** The submissions that it has taken in, each counted once however many batches it brought. */
    long parcels;

    private final long[] ended = new long[Status.values().length];
    private Map<String, OfUnit> units = Map.of();

    void ended(Status status) {
        ended[status.ordinal()]++;
    }

    Map<Status, Long> ended() {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        for (Status status : Status.values()) {
            counts.put(status, ended[status.ordinal()]);
        }
        return Collections.unmodifiableMap(counts);
    }

    /** The counts of a composition's units, by index. Those of any other unit are let go. */
    List<OfUnit> keep(Graph graph) {
        Map<String, OfUnit> kept = new LinkedHashMap<>();
        graph.units().forEach(unit -> kept.put(unit.name(), units.getOrDefault(unit.name(), new OfUnit())));
        units = kept;
        return List.copyOf(kept.values());
    }
}
