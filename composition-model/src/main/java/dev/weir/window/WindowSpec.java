package dev.weir.window;

import dev.weir.Aggregate;
import dev.weir.Source;
import dev.weir.Tx;
import dev.weir.Window.Closed;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A window as declared. It is cut into panes, each one slide long.
 *
 * @param panes how many a window spans
 * @param slide in tuples or milliseconds
 * @param grace in milliseconds, if it goes by event time
 */
public record WindowSpec<T, A>(
        String name,
        long panes,
        long slide,
        Aggregate<T, A> aggregate,
        @Nullable Long grace,
        @Nullable Outlet<A, ?> outlet) {

    /** Where closed windows go. */
    public record Outlet<A, R>(Source<R> stream, Function<Closed<A>, R> batch) {
        void emit(Tx tx, Closed<A> closed) {
            tx.emit(stream, batch.apply(closed));
        }
    }

    public WindowSpec<T, A> withGrace(long millis) {
        return new WindowSpec<>(name, panes, slide, aggregate, millis, outlet);
    }

    public WindowSpec<T, A> withOutlet(Outlet<A, ?> to) {
        return new WindowSpec<>(name, panes, slide, aggregate, grace, to);
    }
}
