package dev.weir.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection, made when first needed, with its prepared statements. For one thread at a time. */
final class Session {
    /** Statements name tables that come and go, so the cache starts afresh when it has this many. */
    private static final int MAX_STATEMENTS = 32;

    /** The body of a transaction. It may be run again, so it changes nothing but the database. */
    interface Work<T> {
        T run() throws SQLException;
    }

    private final Database database;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private @Nullable Connection connection;

    Session(Database database) {
        this.database = database;
    }

    /** Commits all of the work or none. An interrupt is put aside until then. */
    <T> T transact(Work<T> work) throws SQLException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    T result = work.run();
                    connection().commit();
                    return result;
                } catch (SQLException failure) {
                    close();
                    if (!database.wasInterrupted(failure)) {
                        throw failure;
                    }
                } catch (RuntimeException | Error failure) {
                    close();
                    throw failure;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() == MAX_STATEMENTS) {
                for (PreparedStatement old : statements.values()) {
                    old.close();
                }
                statements.clear();
            }
            statement = connection().prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    ResultSet query(String sql, Object... parameters) throws SQLException {
        return bind(sql, parameters).executeQuery();
    }

    int update(String sql, Object... parameters) throws SQLException {
        return bind(sql, parameters).executeUpdate();
    }

    /** Runs a statement that is not worth keeping. */
    boolean execute(String sql) throws SQLException {
        try (Statement statement = connection().createStatement()) {
            return statement.execute(sql);
        }
    }

    /** Undoes what is not committed. The next use connects again. */
    void close() {
        Connection closing = connection;
        connection = null;
        statements.clear();
        if (closing != null) {
            try (closing) {
                closing.rollback();
            } catch (SQLException alreadyLost) {
                // The database undoes the transaction of a connection that it has lost.
            }
        }
    }

    private PreparedStatement bind(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = prepare(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            connection = database.connect();
        }
        return connection;
    }
}
