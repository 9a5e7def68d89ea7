package dev.weir.core;

import dev.weir.Index;
import dev.weir.Range;
import dev.weir.Row;
import dev.weir.Table;
import dev.weir.scheduler.Waits;
import dev.weir.scheduler.Waits.Wait;
import dev.weir.table.Rows;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brings signals and waits together, one to one and oldest first, whichever comes first. */
final class Signals implements Timekeeper.Alarms {
    record Sent(String signal, String key, Payload payload) {}

    /** A signal that came before its wait. */
    record Early(String signal, String key, long number) {}

    private static final Table<Early, Payload> EARLY = Table.of("signals", Early.class, Payload.class);
    private static final Index<Early, Payload, Early> BY_KEY =
            EARLY.orderedIndex("key", Early.class, (key, payload) -> key);
    private static final Index<Early, Payload, Long> BY_AGE =
            EARLY.orderedIndex("age", Long.class, (key, payload) -> key.number());

    private final Parts parts;
    private final Waits waits = new Waits();
    private final Rows<Early, Payload> early;

    Signals(Parts parts) {
        this.parts = parts;
        early = SystemTable.SIGNALS.open(parts.journal.tables, EARLY, List.of(BY_KEY, BY_AGE));
        parts.pastHorizon.add(early, BY_AGE, early::delete);
    }

    /** Holds a step for a trigger's wait, new or recovered, unless its signal is already there. */
    void await(Step step, Trigger trigger) {
        Wait asked = Objects.requireNonNull(trigger.wait);
        Range<Early> sameKey = Range.from(new Early(asked.signal(), asked.key(), 0))
                .through(new Early(asked.signal(), asked.key(), Long.MAX_VALUE));
        List<Row<Early, Payload>> kept = early.size() == 0 ? List.of() : early.range(BY_KEY, sameKey.limit(1));
        if (kept.isEmpty()) {
            long number = asked.number() == 0 ? parts.journal.next() : asked.number();
            trigger.wait = new Wait(asked.signal(), asked.key(), asked.deadline(), number, asked.composite());
            waits.add(trigger.wait);
            step.hold();
        } else {
            early.delete(kept.get(0).key());
            trigger.wait = null;
            trigger.received = kept.get(0).value();
        }
    }

    void send(Sent sent) {
        Wait wait = waits.waitingFor(sent.signal(), sent.key());
        if (wait == null) {
            early.put(new Early(sent.signal(), sent.key(), parts.journal.next()), sent.payload());
        } else {
            wake(wait, sent.payload());
        }
    }

    void withdraw(Step step) {
        for (Trigger trigger : step.triggers) {
            if (trigger.wait != null) {
                waits.remove(trigger.wait);
            }
        }
    }

    @Override
    public long nextDue() {
        Wait soonest = waits.soonest();
        return soonest == null ? Long.MAX_VALUE : soonest.deadline();
    }

    @Override
    public void fireNext() {
        wake(Objects.requireNonNull(waits.soonest()), null);
    }

    private void wake(Wait wait, @Nullable Payload payload) {
        waits.remove(wait);
        Composite composite = Objects.requireNonNull(parts.composites.get(wait.composite()));
        parts.composites.touch(composite);
        for (Step step : composite.steps()) {
            for (Trigger trigger : step.triggers) {
                if (wait.equals(trigger.wait)) {
                    trigger.wait = null;
                    trigger.received = payload;
                    parts.scheduler.release(step);
                }
            }
        }
    }
}
