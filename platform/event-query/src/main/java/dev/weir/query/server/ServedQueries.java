package dev.weir.query.server;

import dev.weir.query.Catalog;
import dev.weir.query.EventQueries;
import dev.weir.query.Notice;
import dev.weir.query.QueryException;
import dev.weir.query.TopologyQueries;
import java.util.List;

/** What Weir's own server needs of event queries, beyond what users have. Every {@link TopologyQueries} is one. */
public interface ServedQueries {
    /** The services that have a remote feed. */
    List<Catalog.Signal> remote();

    /** Ends a live query, whoever's it is, and tells its subscriber why. If it has ended already, nothing happens. */
    void end(long query, Notice.Reason reason);

    /**
     * Whether a query selects one of the {@linkplain EventQueries#handler handlers}, so that whoever subscribes to it
     * can start that program.
     *
     * @throws QueryException if the text is no query
     */
    boolean startsProgram(String query);
}
