package dev.weir.scripts.displ;

import dev.weir.scripts.Place;
import dev.weir.scripts.ScriptFault;

/** A fault that does not know its place yet. The form that was running adds it. */
final class Misuse extends RuntimeException {
    private final boolean blamesItem;

    Misuse(String problem) {
        this(problem, false);
    }

    Misuse(String problem, boolean blamesItem) {
        super(problem, null, false, false);
        this.blamesItem = blamesItem;
    }

    /** To a topology, an illegal argument is a bad item, which does not count toward stopping the node. */
    RuntimeException at(Place place, String form) {
        ScriptFault fault = place.fault("in (" + form + "), " + getMessage());
        return blamesItem ? new IllegalArgumentException(fault.getMessage()) : fault;
    }
}
