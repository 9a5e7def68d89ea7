package dev.weir.topology;

import dev.weir.WeirException;

/** A request that was refused, and changed nothing. Its message names the cause and the place, for the user. */
public final class TopologyException extends WeirException {
    /** Why it was refused. */
    public enum Reason {
        /** It is malformed, or past a limit of size. */
        INVALID,
        /** It names a node or topology that is not there. */
        NOT_FOUND,
        /** It clashes with what is deployed. */
        CONFLICT,
        /** It names a host or file that the operator has not allowed. */
        FORBIDDEN,
        /** There is no room now. The same request may succeed later. */
        FULL,
        /** The position has passed the store's horizon. */
        GONE
    }

    private final Reason reason;

    public TopologyException(String message) {
        this(Reason.INVALID, message);
    }

    public TopologyException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
