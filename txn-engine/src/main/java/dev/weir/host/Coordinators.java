package dev.weir.host;

import dev.weir.WeirException;
import dev.weir.core.Core;
import dev.weir.core.Settings;
import dev.weir.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Starts a coordinator where a composition needs one. */
final class Coordinators {
    private Coordinators() {}

    /** Settles the SQL that the last run left prepared, and gives the coordinator; null if no program uses a database. */
    static @Nullable Coordinator recover(Graph graph, Settings settings, Core core) {
        if (graph.programs().stream()
                .allMatch(program -> program.spec().databases.isEmpty())) {
            return null;
        }
        throw new WeirException("SQL calls are not available yet.");
    }
}
