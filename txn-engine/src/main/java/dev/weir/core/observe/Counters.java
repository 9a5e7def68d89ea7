package dev.weir.core.observe;

import dev.weir.Status;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.graph.Graph;
import dev.weir.graph.UnitNode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a core has done since it was opened. */
@SuppressWarnings("EnumOrdinal") // The counts live in memory only.
public final class Counters implements Observer {
    /** One unit's, which outlast changes of the composition for as long as it has that name. */
    public static final class OfUnit {
        public long committed;
        public long failed;
        public long shed;
    }

    /** The submissions that it has taken in, each counted once however many batches it brought. */
    public long submissions;

    private final long[] ended = new long[Status.values().length];
    private Map<String, OfUnit> units = Map.of();

    private List<OfUnit> byIndex = List.of();

    @Override
    public void submitted() {
        submissions++;
    }

    @Override
    public void repeated() {
        ended[Status.REPEATED.ordinal()]++;
    }

    @Override
    public void committed(Step step, long seq, @Nullable ReadWriteSet rows) {
        of(step.unit()).committed += step.stage() == Step.Stage.FORWARD ? 1 : 0;
    }

    @Override
    public void failed(Step step, Throwable error) {
        of(step.unit()).failed++;
    }

    @Override
    public void shed(Step step) {
        of(step.unit()).shed++;
    }

    @Override
    public void ended(Composite composite, Status status) {
        ended[status.ordinal()]++;
    }

    public OfUnit of(UnitNode unit) {
        return byIndex.get(unit.index());
    }

    public Map<Status, Long> ended() {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        for (Status status : Status.values()) {
            counts.put(status, ended[status.ordinal()]);
        }
        return Collections.unmodifiableMap(counts);
    }

    /** Lets go of the counts of any unit that the composition does not have. */
    @Override
    public void adopted(Graph graph) {
        Map<String, OfUnit> kept = new LinkedHashMap<>();
        graph.units().forEach(unit -> kept.put(unit.name(), units.getOrDefault(unit.name(), new OfUnit())));
        units = kept;
        byIndex = List.copyOf(kept.values());
    }
}
