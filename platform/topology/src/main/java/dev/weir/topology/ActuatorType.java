package dev.weir.topology;

import java.io.IOException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Makes actuators. It is found by {@link ServiceLoader}, or given to {@link Platform.Builder#provide}. */
public interface ActuatorType extends NodeType {
    /** Acts on the outside world, on a worker thread. It may block. */
    @FunctionalInterface
    interface Actuator {
        /**
         * Carries out one command. An {@link IOException} is an outage, and the command is tried again; any other
         * exception fails the item.
         *
         * @param key the same each time that this command is tried, also after a crash
         * @return a JSON value for whoever calls the actuator directly through a server, or null
         */
        @Nullable
        Object act(String key, Item command) throws Exception;
    }

    /** What it needs of a command. */
    default Schema expects() {
        return Schema.ANY;
    }

    /** Makes the actuator of one node, or throws a {@link Parameters#mistake}. */
    Actuator create(Parameters parameters);
}
