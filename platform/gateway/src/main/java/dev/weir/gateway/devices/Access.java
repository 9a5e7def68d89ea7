package dev.weir.gateway.devices;

import dev.weir.topology.TopologyException;
import java.util.Locale;

/** Is asked before each message is taken, each subscription is made, and each stream's entries are sent. */
public interface Access {
    Access OPEN = (caller, right, topic) -> true;

    /** What a caller asks to do. */
    enum Right {
        PUBLISH,
        SUBSCRIBE
    }

    /** Runs on any thread, and must not block. The topic of a subscription may have wildcards. */
    boolean allows(Caller caller, Right right, String topic);

    default void require(Caller caller, Right right, String topic) {
        if (!allows(caller, right, topic)) {
            throw new TopologyException(
                    TopologyException.Reason.FORBIDDEN,
                    "This client may not " + right.name().toLowerCase(Locale.ROOT) + " to \"" + topic + "\".");
        }
    }
}
