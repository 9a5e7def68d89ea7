package dev.weir.core.observe;

import dev.weir.Status;
import dev.weir.compensation.RollbackIntent;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Tells two observers, the first one first. */
public record Observers(Observer first, Observer second) implements Observer {
    @Override
    public void adopted(Graph graph) {
        first.adopted(graph);
        second.adopted(graph);
    }

    @Override
    public void submitted() {
        first.submitted();
        second.submitted();
    }

    @Override
    public void repeated() {
        first.repeated();
        second.repeated();
    }

    @Override
    public void admitted(Composite composite) {
        first.admitted(composite);
        second.admitted(composite);
    }

    @Override
    public void committed(Step step, long seq, @Nullable ReadWriteSet rows) {
        first.committed(step, seq, rows);
        second.committed(step, seq, rows);
    }

    @Override
    public void failed(Step step, Throwable error) {
        first.failed(step, error);
        second.failed(step, error);
    }

    @Override
    public void dropped(Step step) {
        first.dropped(step);
        second.dropped(step);
    }

    @Override
    public void parked(Step step) {
        first.parked(step);
        second.parked(step);
    }

    @Override
    public void waits(Step step, String signal) {
        first.waits(step, signal);
        second.waits(step, signal);
    }

    @Override
    public void resolved(Step step, String note) {
        first.resolved(step, note);
        second.resolved(step, note);
    }

    @Override
    public void shed(Step step) {
        first.shed(step);
        second.shed(step);
    }

    @Override
    public void rollingBack(Composite composite, RollbackIntent.Cause cause) {
        first.rollingBack(composite, cause);
        second.rollingBack(composite, cause);
    }

    @Override
    public void ended(Composite composite, Status status) {
        first.ended(composite, status);
        second.ended(composite, status);
    }
}
