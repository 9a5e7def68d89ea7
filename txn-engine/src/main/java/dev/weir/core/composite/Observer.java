package dev.weir.core.composite;

import dev.weir.Status;
import dev.weir.compensation.RollbackIntent;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Is told what the core does, as it happens and before it is durable. The history, the listeners and the counters each have one. */
public interface Observer {
    /** This composition runs from now on. */
    default void adopted(Graph graph) {}

    /** A submission has come, with however many batches. */
    default void submitted() {}

    /** A batch is dropped, since its producer has passed its position. */
    default void repeated() {}

    default void admitted(Composite composite) {}

    /** The rows are given if they are tracked, which they are whenever a history is recorded. */
    default void committed(Step step, long seq, @Nullable ReadWriteSet rows) {}

    /** An attempt has failed, or was refused. */
    default void failed(Step step, Throwable error) {}

    /** A step that gave up has been closed, with no effect left. */
    default void dropped(Step step) {}

    /** A step has begun to wait for a signal. */
    default void waits(Step step, String signal) {}

    default void parked(Step step) {}

    default void resolved(Step step, String note) {}

    default void shed(Step step) {}

    default void rollingBack(Composite composite, RollbackIntent.Cause cause) {}

    default void ended(Composite composite, Status status) {}
}
