package dev.weir.topology.runtime;

import dev.weir.Tx;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries a fault across the undoing of its unit. The node throws, and the engine undoes the unit and tries it again. This
 * time each program that it starts with finds the fault here, and keeps its input as failed instead of running. So the
 * composite's other units go on, and a retry repeats nothing. Only the core's thread uses it. After a crash the unit
 * simply fails once more.
 */
final class Faults {
    private record Key(long composite, String unit) {}

    private final Map<Key, Fault> pending = new HashMap<>();
    private @Nullable Key found;

    Fault remember(Tx tx, String unit, Fault fault) {
        pending.put(new Key(tx.id(), unit), fault);
        return fault;
    }

    @Nullable
    Fault recall(Tx tx, String unit) {
        if (pending.isEmpty()) {
            return null;
        }
        Key key = new Key(tx.id(), unit);
        if (found != null && !found.equals(key)) {
            pending.remove(found);
        }
        Fault fault = pending.get(key);
        found = fault == null ? null : key;
        return fault;
    }
}
