package dev.weir.xa;

import dev.weir.testdb.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A table of numbers. */
final class Ledger {
    private Ledger() {}

    static TestDatabase create(TestDatabase.Kind kind) {
        return kind.create().execute("CREATE TABLE ledger (n INT PRIMARY KEY)");
    }

    static void insert(Connection connection, int n) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("INSERT INTO ledger VALUES (" + n + ")");
        }
    }

    static List<Long> rows(TestDatabase database) {
        return database.numbers("SELECT n FROM ledger ORDER BY n");
    }

    /** Prepares a transaction that inserts its own serial in each database. */
    static String prepare(XaCoordinator coordinator, String store, int serial, String... databases)
            throws SQLException {
        String name = store + "-" + serial;
        XaTransaction transaction = coordinator.begin(name);
        for (String database : databases) {
            insert(transaction.connection(database), serial);
        }
        if (!transaction.prepare()) {
            throw new AssertionError("Nothing was prepared.");
        }
        return name;
    }
}
