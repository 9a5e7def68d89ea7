package dev.weir.core.observe;

import dev.weir.Refusal;
import dev.weir.Status;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.journal.Clocks;
import dev.weir.core.schema.Schema;
import dev.weir.engine.Outcome;
import dev.weir.engine.Parked;
import java.time.Duration;
import java.util.List;

/** Makes the events that the user's listeners get once the open segment is durable. */
public record ListenerObserver(Schema schema, Clocks clocks, List<ListenerEvent> events) implements Observer {
    @Override
    public void failed(Step step, Throwable error) {
        if (!(error instanceof Refusal)) {
            long id = step.composite.id;
            String unit = step.unit().name();
            events.add((listener, at) -> listener.attemptFailed(id, unit, error));
        }
    }

    @Override
    public void parked(Step step) {
        Parked parked = step.asParked();
        events.add((listener, at) -> listener.parked(parked));
    }

    @Override
    public void ended(Composite composite, Status status) {
        Outcome outcome = composite.outcome(schema);
        String origin = composite.origin.name();
        long admitted = clocks.readingAt(composite.admitted);
        events.add((listener, at) -> listener.ended(outcome, origin, Duration.ofMillis(Math.max(0, at - admitted))));
    }
}
