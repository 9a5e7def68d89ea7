package dev.weir.store;

import dev.weir.WeirException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** All that {@link SqlStore} needs to know of one kind of database. The rest of its SQL is standard. */
interface Database {
    /** The subject of a message, such as "The store in /var/shop". */
    String name();

    /** A connection that does not commit by itself, and whose reads neither wait for writers nor hold them up. */
    Connection connect() throws SQLException;

    /** The statements that make a table of these columns and {@code bytes}, with an index on {@code key}. */
    List<String> createChunkTable(String table, String columns, String key);

    /** The table as a FROM clause should name it, so that it is always read through its index. */
    String byIndex(String table);

    /** Whether the failure only means that an interrupt ended the connection and undid its transaction. */
    boolean wasInterrupted(SQLException failure);

    /** Clears dropped tables' bytes out of the database's own write-ahead log. */
    void eraseDropped(Session session) throws SQLException;

    /** What the store takes on the disk. */
    long measure(Session session) throws SQLException;

    /** One sentence about a failure to do something, such as "written". */
    WeirException explain(String done, Exception failure);

    /** Lets go of the database, once all its connections are closed. */
    void close();
}
