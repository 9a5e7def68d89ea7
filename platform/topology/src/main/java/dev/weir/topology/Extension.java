package dev.weir.topology;

import dev.weir.Composition;
import dev.weir.ProgramBuilder;
import dev.weir.Tx;

/** Adds its own tables and programs to the platform's composition. */
public interface Extension {
    /** Lets an extension's programs publish, in their own commit. */
    interface Outlet {
        /** Declares that a program may {@link #publish}. */
        void allow(ProgramBuilder<?> program);

        /** Returns the item's position. */
        long publish(Tx tx, String stream, Item item);
    }

    /**
     * Declares its tables, streams, programs and units, with the same handles each time. It is called at the open and at
     * each change of a topology. Every program must be in a named unit.
     */
    void declare(Composition.Builder composition, Outlet outlet);

    /** The platform has opened. This is the place to call {@link Platform#feed}. */
    default void opened(Platform platform) {}
}
