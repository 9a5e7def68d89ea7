package dev.weir.core;

import dev.weir.WeirException;
import org.jspecify.annotations.Nullable;

/** Stored work does not fit a composition. Unlike a table that does not, it may finish. */
final class Misfit extends WeirException {
    /** The composite that is in the way, or 0 if it is something else. */
    final long composite;

    Misfit(long composite, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.composite = composite;
    }
}
