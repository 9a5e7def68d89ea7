package dev.weir;

import java.sql.Connection;
import java.sql.SQLException;

/** One attempt to reach the outside world. It runs on a worker, may block, and sees no tables. */
public interface Call extends Context {
    /**
     * The idempotency key to hand to the other side. It is the same across attempts and restarts, and differs by store,
     * composite, program, occurrence and direction.
     */
    String key();

    /** The key of the forward call: in a compensation or cleanup, the effect to void. */
    String originalKey();

    /** Counts from 1, across restarts. */
    int attempt();

    /**
     * A connection whose work commits with the unit or not at all. Weir commits and closes it. A cleanup gets none,
     * since the SQL of a failed call leaves nothing behind.
     */
    Connection connection(Database database) throws SQLException;
}
