package dev.weir.core.composite;

import dev.weir.Status;
import dev.weir.WeirException;
import dev.weir.engine.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Follows submitted work. It is called on the core's thread before anything is durable, so it passes its news on through
 * {@code Core.whenDurable}.
 */
public interface Ticket {
    /** For work that nobody follows. */
    Ticket NOBODY = new Ticket() {
        @Override
        public void accepted(long id) {}

        @Override
        public void ended(Outcome outcome) {}

        @Override
        public boolean count(Status status) {
            return true;
        }
    };

    /** One arrival has been taken in: as the composite with this id, or with 0 as none so far. */
    void accepted(long id);

    /** Comes before {@link #accepted} and {@link #ended}, if what it follows was submitted before. */
    default void repeats() {}

    void ended(Outcome outcome);

    /** In place of {@link #ended}, for one that needs no more than the status. It says whether it is such a one. */
    default boolean count(Status status) {
        return false;
    }

    /**
     * Its composite leaves the heap. If a time may come from which nobody can hear its news, it says so, and then runs the
     * action on any thread.
     */
    default boolean whenUnheeded(Runnable action) {
        return false;
    }

    /** All of its submission has been taken in. */
    default void admitted() {}

    /** What it was to follow will not be done. */
    default void refused(WeirException why) {}

    /** That of a client in another process. It is stored with the work, so whichever core ends the work answers. */
    default @Nullable ClientAddress address() {
        return null;
    }
}
