package dev.weir.engine;

import java.sql.Connection;

/** Writes the batches of a derived stream to a database. Weir commits and closes the connection, and refuses to let the subscriber end the transaction. */
@FunctionalInterface
public interface SqlSubscriber<T> {
    void accept(Connection connection, Output<T> output) throws Exception;
}
