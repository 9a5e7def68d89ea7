package dev.weir.query;

import dev.weir.topology.Extension;
import dev.weir.topology.Platform;

/**
 * Puts the catalog and live queries on one topology platform, whose streams can then be {@linkplain Feed.Stream feeds}
 * of smart services. Give it to {@link Platform.Builder#extend}.
 */
public sealed interface TopologyQueries extends Extension permits FedQueries {
    static TopologyQueries of(EventQueries queries) {
        return new FedQueries(queries);
    }

    /** Change the platform's catalog through this one: it follows a service's stream before {@code put} returns. */
    Catalog catalog();

    Queries queries();
}
