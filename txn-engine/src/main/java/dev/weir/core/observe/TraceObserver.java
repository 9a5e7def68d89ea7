package dev.weir.core.observe;

import dev.weir.Status;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.FailureReason;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.journal.Clocks;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.engine.Tracer;
import dev.weir.engine.Tracer.Activity;
import dev.weir.engine.Tracer.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the activities that the tracer gets once the open segment is durable. */
public record TraceObserver(Tracer tracer, Schema schema, Clocks clocks, List<ListenerEvent> events)
        implements Observer {
    @Override
    public void committed(Step step, long seq, @Nullable ReadWriteSet rows) {
        ran(step, null);
    }

    /** A call's failure is the tracer's own to see. */
    @Override
    public void failed(Step step, Throwable error) {
        if (!step.needsCall()) {
            ran(step, error);
        }
    }

    private void ran(Step step, @Nullable Throwable error) {
        if (step.composite.terms.isTraced()) {
            add(
                    step.stage() == Step.Stage.COMPENSATION ? Kind.COMPENSATION : Kind.UNIT,
                    step.unit().name(),
                    step.composite,
                    clocks.wall,
                    Optional.ofNullable(error).map(thrown -> FailureReason.words(thrown, Throwable::toString)));
        }
    }

    @Override
    public void waits(Step step, String signal) {
        if (step.composite.terms.isTraced()) {
            add(Kind.WAIT, signal, step.composite, clocks.wall, Optional.empty());
        }
    }

    @Override
    public void ended(Composite composite, Status status) {
        if (composite.terms.isTraced()) {
            add(
                    Kind.COMPOSITE,
                    composite.origin.name(),
                    composite,
                    clocks.readingAt(composite.admitted),
                    composite.outcome(schema).reason());
        }
    }

    private void add(Kind kind, String name, Composite composite, long start, Optional<String> trouble) {
        long id = composite.id;
        Map<String, String> headers = composite.terms.readOnlyHeaders();
        events.add((listener, at) -> {
            if (listener instanceof EngineSettings.TracerListener) {
                tracer.finished(new Activity(
                        kind,
                        name,
                        id,
                        headers,
                        Instant.ofEpochMilli(start),
                        Instant.ofEpochMilli(Math.max(start, at)),
                        trouble));
            }
        });
    }
}
