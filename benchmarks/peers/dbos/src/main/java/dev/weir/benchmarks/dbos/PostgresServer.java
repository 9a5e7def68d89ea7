package dev.weir.benchmarks.dbos;

import dev.weir.benchmarks.harness.Serving;
import dev.weir.testdb.Postgres;
import java.io.IOException;

/** A real PostgreSQL on loopback, which syncs every commit as it does by default. */
public final class PostgresServer {
    private PostgresServer() {}

    public static void main(String[] args) throws IOException {
        try (Postgres server = Postgres.create("shared_buffers = 512MB", "max_wal_size = 4GB")) {
            Serving.until(server.newDatabase().url());
        }
    }
}
