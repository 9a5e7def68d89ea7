package dev.weir.store.postgres;

import static dev.weir.store.Entries.all;
import static dev.weir.store.Entries.append;
import static dev.weir.store.Entries.entry;
import static dev.weir.store.Entries.positions;
import static dev.weir.store.Log.OUTPUT;
import static dev.weir.store.Log.STATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.WeirException;
import dev.weir.store.Contents;
import dev.weir.store.EagerCompaction;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import dev.weir.testdb.Postgres;
import dev.weir.testdb.Relay;
import dev.weir.testdb.Tap;
import dev.weir.testdb.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The tests are nested so that they share one JVM, and with it one server. */
class PostgresStoreTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration SHORT_LEASE = Duration.ofSeconds(2);

    /** Its first heartbeat comes after the test, so only the epoch can stop the holder. */
    private static final Duration LONG_LEASE = Duration.ofHours(1);

    private static final String HOLDERS = " FROM pg_locks WHERE locktype = 'advisory'"
            + " AND objid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
    private static final String CHUNK_TABLES =
            "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename ~ '_[0-9]+$'";

    private final TestDatabase database = Postgres.shared().newSchema();

    private Store open(DataSource source) {
        return PostgresStore.in(source).open(false, LONG_LEASE, EagerCompaction.SETTINGS);
    }

    private Store openHere() {
        return open(database.source());
    }

    private void killLockSession() {
        assertThat(database.number("SELECT count(pg_terminate_backend(pid, 30000))" + HOLDERS))
                .isOne();
    }

    private static <T> CompletableFuture<T> aside(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, run -> new Thread(run).start());
    }

    @Nested
    class Contract extends StoreContract {
        @Override
        protected Store open() {
            return openHere();
        }
    }

    @Nested
    class TakingTurns {
        @Test
        void aSecondOpenIsRefusedButAnotherSchemaHasAStoreOfItsOwn() {
            PostgresStore other = PostgresStore.at(Postgres.shared().newSchema().url());
            try (Store first = openHere()) {
                assertThatThrownBy(PostgresStoreTest.this::openHere).hasMessageContaining("is in use");
                assertThat(other.exists()).isFalse();
                try (Store second = other.open(false)) {
                    append(first, STATE, 20, 1);
                    append(second, STATE, 20, 2);
                    assertThat(positions(second, STATE)).containsExactly(2L);
                    assertThat(other.exists()).isTrue();
                }
            }
        }

        @ParameterizedTest
        @ValueSource(strings = {"append", "first append", "trim", "read", "confirm"})
        void aHolderThatLostItsPlaceAndDoesNotKnowItCanDoNothing(String attempt) {
            try (Store old = openHere()) {
                append(old, STATE, 20, 1, 2);
                killLockSession();
                try (Store successor = openHere()) {
                    assertThatThrownBy(() -> {
                                switch (attempt) {
                                    case "append" -> append(old, STATE, 20, 3);
                                    case "first append" -> append(old, OUTPUT, 20, 3);
                                    case "trim" -> old.trim(STATE, 2);
                                    case "read" -> all(old, STATE);
                                    default -> old.confirm();
                                }
                            })
                            .hasMessageContaining("taken over by another engine");
                    append(successor, STATE, 20, 4);
                }
            }
            try (Store store = openHere()) {
                assertThat(positions(store, STATE)).containsExactly(1L, 2L, 4L);
                assertThat(database.number(CHUNK_TABLES)).isOne();
            }
        }

        @Test
        void aHolderFrozenJustBeforeItsCommitCannotFinishIt() throws Exception {
            AtomicBoolean armed = new AtomicBoolean();
            CountDownLatch frozen = new CountDownLatch(1);
            CountDownLatch thawed = new CountDownLatch(1);
            try (Store old = open(Tap.onConnections(database.source(), (method, real) -> {
                if (method.equals("commit") && armed.getAndSet(false)) {
                    frozen.countDown();
                    thawed.await();
                }
                return real.call();
            }))) {
                append(old, STATE, 20, 1);
                armed.set(true);
                var late = aside(() -> catchThrowable(() -> append(old, STATE, 20, 2)));
                frozen.await();
                killLockSession();
                try (Store successor = openHere()) {
                    thawed.countDown();
                    assertThat(late.join()).hasMessageContaining("taken over");
                    append(successor, STATE, 20, 3);
                    assertThat(positions(successor, STATE)).containsExactly(1L, 3L);
                }
            }
        }

        @Test
        void aStandbyTakesOverFromAHolderThatIsCutOffAndTheHolderGivesUp() throws Exception {
            try (Relay network = new Relay(database);
                    Store old = PostgresStore.at(network.url()).open(false, SHORT_LEASE, EagerCompaction.SETTINGS)) {
                append(old, STATE, 20, 1);
                var standby = aside(() -> PostgresStore.at(database.url()).open(true));
                await().during(SHORT_LEASE.plusMillis(500)).until(() -> !standby.isDone());
                network.fallSilent();
                // More than the sockets hold, so that the sender is stuck where no timeout reaches.
                assertThatThrownBy(() -> append(old, STATE, 30_000_000, 2)).hasMessageContaining("cannot be reached");
                try (Store successor = standby.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    append(successor, STATE, 20, 3);
                    assertThat(positions(successor, STATE)).containsExactly(1L, 3L);
                }
            }
        }

        @Test
        void aStandbyWaitsOutAReadOnlyServerEvenThroughAPool() throws Exception {
            TestDatabase own = Postgres.shared().newDatabase();
            String alter = "DO $$ BEGIN EXECUTE format('ALTER DATABASE %%I SET default_transaction_read_only = %s',"
                    + " current_database()); END $$";
            try (Connection operator = own.source().getConnection();
                    HikariDataSource pool = new HikariDataSource()) {
                operator.createStatement().execute(alter.formatted("on"));
                pool.setJdbcUrl(own.url());
                pool.setMaximumPoolSize(4);
                var standby = aside(() -> PostgresStore.in(pool).open(true));
                await().during(Duration.ofSeconds(1)).until(() -> !standby.isDone());

                operator.createStatement().execute(alter.formatted("off"));

                try (Store store = standby.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    append(store, STATE, 20, 1);
                    assertThat(positions(store, STATE)).containsExactly(1L);
                }
            }
        }

        @Test
        void aSessionThatWasEndedForItsSilenceIsNotBlamedOnTheServer() throws Exception {
            try (Connection silent = database.source().getConnection()) {
                silent.createStatement().execute("SET idle_session_timeout = 1");
                Throwable ended = catchThrowable(
                        () -> silent.unwrap(PGConnection.class).getNotifications((int) PATIENCE.toMillis()));
                assertThat(PostgresFailures.explain("The store", "reached", ended))
                        .hasMessageStartingWith("The store cannot be reached because its session was idle");
            }
        }

        @Test
        void aHolderWhoseLockSessionIsKilledTakesTheLockAgain() {
            try (Store store = PostgresStore.at(database.url()).open(false, SHORT_LEASE, EagerCompaction.SETTINGS)) {
                killLockSession();
                await().atMost(PATIENCE).until(() -> database.number("SELECT count(*)" + HOLDERS) == 1);
                append(store, STATE, 20, 1);
            }
        }

        @Test
        void anInterruptEndsAStandbysWait() {
            try (Store holder = openHere()) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> PostgresStore.at(database.url()).open(true))
                        .hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
                append(holder, STATE, 20, 1);
            }
        }
    }

    @Nested
    class Connections {
        /** The first try of every transaction fails, the compactor's and the reader's too. */
        @ParameterizedTest
        @ValueSource(booleans = {true, false})
        void aCommitThatWasCutOffIsNeitherLostNorDoubled(boolean afterItLanded) {
            AtomicBoolean armed = new AtomicBoolean();
            AtomicInteger cuts = new AtomicInteger();
            ThreadLocal<Boolean> justCut = ThreadLocal.withInitial(() -> false);
            DataSource flaky = Tap.onConnections(database.source(), (method, real) -> {
                if (method.equals("commit") && armed.get()) {
                    justCut.set(!justCut.get());
                    if (justCut.get()) {
                        cuts.incrementAndGet();
                        if (afterItLanded) {
                            real.call();
                        }
                        throw new SQLException("The reply was lost.", "08006");
                    }
                }
                return real.call();
            });
            try (Store store = open(flaky)) {
                armed.set(true);
                for (long position = 1; position <= 3; position++) {
                    store.append(List.of(entry(STATE, position, 70_000), entry(OUTPUT, position, 20)));
                }
                store.trim(STATE, 1);
                // The log's one table is copied without the trimmed entry, and dropped.
                await().atMost(PATIENCE)
                        .until(() -> database.number("SELECT count(*) FROM weir_generations WHERE id = 1") == 0);
                append(store, STATE, 20, 4);
            }
            assertThat(cuts).hasValueGreaterThan(12);
            try (Store store = openHere()) {
                assertThat(positions(store, STATE)).containsExactly(2L, 3L, 4L);
                assertThat(positions(store, OUTPUT)).containsExactly(1L, 2L, 3L);
            }
        }

        @Test
        void aRestoreOverAStoreIsRefusedThoughAConnectionBreaksOnTheWay() {
            try (Store store = openHere()) {
                append(store, STATE, 20, 1);
            }
            AtomicInteger connections = new AtomicInteger();
            DataSource flaky = Tap.onConnections(database.source(), (method, real) -> {
                if (method.equals("getConnection") && connections.incrementAndGet() == 2) {
                    throw new SQLException("The connection broke.", "08006");
                }
                return real.call();
            });
            assertThatThrownBy(() -> PostgresStore.in(flaky).restore(Contents.of(new MemoryStore(), 0)))
                    .hasMessageContaining("exists already");
        }

        @Test
        void aCommitThatLandsLateIsWaitedForAndNotDoubled() {
            AtomicBoolean armed = new AtomicBoolean();
            ThreadLocal<Boolean> abandoned = ThreadLocal.withInitial(() -> false);
            List<CompletableFuture<Throwable>> late = new ArrayList<>();
            try (Store store = open(Tap.onConnections(database.source(), (method, real) -> {
                if (method.equals("commit") && armed.getAndSet(false)) {
                    late.add(aside(() -> catchThrowable(() -> {
                        await().atMost(PATIENCE)
                                .until(() -> database.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
                        real.call();
                    })));
                    abandoned.set(true);
                }
                if (abandoned.get() && !method.equals("hashCode")) {
                    // The server hears nothing more on this connection but the commit.
                    abandoned.set(!method.equals("close"));
                    throw new SQLException("The connection broke.", "08006");
                }
                return real.call();
            }))) {
                append(store, STATE, 20, 1);
                armed.set(true);
                append(store, STATE, 20, 2, 3);
                assertThat(late.get(0).join()).isNull();
                assertThat(positions(store, STATE)).containsExactly(1L, 2L, 3L);
            }
        }

        @Test
        void commitsAreSynchronousAndAPoolGetsItsConnectionsBackAsTheyWere() throws SQLException {
            try (HikariDataSource pool = pool(4)) {
                try (Store store = open(pool)) {
                    append(store, STATE, 20, 1);
                    database.execute(
                            "ALTER TABLE weir_state_1 ADD CHECK (current_setting('synchronous_commit') = 'on')");
                    append(store, STATE, 20, 2);
                }
                assertThat(database.number("SELECT count(*)" + HOLDERS)).isZero();
                assertThat(pool.getHikariPoolMXBean().getIdleConnections()).isEqualTo(4);
                for (int i = 0; i < 4; i++) {
                    ResultSet row = pool.getConnection().createStatement().executeQuery("""
                            SELECT concat_ws(' ', current_setting('synchronous_commit'),
                                current_setting('idle_session_timeout'), current_setting('transaction_isolation'))""");
                    row.next();
                    assertThat(row.getString(1)).isEqualTo("off 0 serializable");
                }
            }
        }

        @ParameterizedTest
        @CsvSource({"local, on", "remote_write, remote_write", "remote_apply, remote_apply"})
        void aCommitWaitsForSynchronousReplicas(String set, String used) {
            String url = database.url() + "&options=-c%20synchronous_commit=" + set;
            try (Store store = PostgresStore.at(url).open(false, LONG_LEASE, EagerCompaction.SETTINGS)) {
                append(store, STATE, 20, 1);
                database.execute(
                        "ALTER TABLE weir_state_1 ADD used TEXT",
                        "ALTER TABLE weir_state_1 ALTER used SET DEFAULT current_setting('synchronous_commit')");
                append(store, STATE, 20, 2);
            }
            assertThat(database.number("SELECT count(*) FROM weir_state_1 WHERE used = '" + used + "'"))
                    .isOne();
        }

        @Test
        void aPoolThatIsTooSmallShowsAtOpenAndIsLeftFree() {
            try (HikariDataSource pool = pool(3)) {
                assertThatThrownBy(() -> PostgresStore.in(pool).open(false, SHORT_LEASE, EagerCompaction.SETTINGS))
                        .hasMessageContaining("the four that a store keeps");
                await().atMost(PATIENCE).until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
            }
            openHere().close();
        }

        private HikariDataSource pool(int size) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(database.url());
            pool.setMaximumPoolSize(size);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            pool.setConnectionInitSql("SET synchronous_commit = off");
            return pool;
        }

        @Test
        void aTableThatABackupIsReadingIsDroppedLater() throws SQLException {
            try (Store store = openHere();
                    Connection backup = database.source().getConnection()) {
                append(store, STATE, 20, 1);
                backup.setAutoCommit(false);
                backup.createStatement().execute("LOCK weir_state_1 IN ACCESS SHARE MODE");
                store.trim(STATE, 1);
                await().atMost(PATIENCE)
                        .until(() -> database.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
                // A log's first append waits for the compactor, which has by then given up once.
                append(store, OUTPUT, 20, 2);
                backup.commit();
                await().atMost(PATIENCE)
                        .until(() -> database.number(CHUNK_TABLES + " AND tablename = 'weir_state_1'") == 0);
                append(store, STATE, 20, 3);
            }
        }
    }

    @Nested
    class Refusals {
        @ParameterizedTest
        @CsvSource(delimiter = '|', textBlock = """
            &currentSchema=absent | CREATE SCHEMA
            &password=hunter2     | password authentication failed
            """)
        void aPlaceThatCannotKeepAStoreIsNamed(String settings, String message) {
            assertRefusedWithoutThePassword(database.url() + settings, message);
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "//weir:hunter2@SERVER/shop",
                    "//weir:hunter2?x@SERVER/shop",
                    "//SERVER/shop;password=hunter2",
                    "//SERVER/shop&password=hunter2",
                    "//SERVER/shop?user=weir;password=hunter2",
                    "//SERVER/shop?password=hunter2%",
                    "//SERVER?password=hunter2"
                })
        void aMalformedUrlIsNotRepeated(String rest) {
            String server = database.url().split("/", -1)[2];
            assertRefusedWithoutThePassword("jdbc:postgresql:" + rest.replace("SERVER", server), "is not understood");
        }

        @Test
        void aReadOnlyServerIsRefusedToAnEngineThatIsNoStandby() {
            String url = database.url() + "&options=-c%20default_transaction_read_only=on";

            assertThatThrownBy(() -> PostgresStore.at(url).open(false))
                    .isInstanceOf(WeirException.class)
                    .hasMessageEndingWith(
                            "cannot be opened: the server is a replica or the connection is read-only; connect to the primary server.");
        }

        private void assertRefusedWithoutThePassword(String url, String message) {
            Throwable refusal = catchThrowable(() -> PostgresStore.at(url).open(true));
            assertThat(refusal).isInstanceOf(WeirException.class).hasMessageContaining(message);
            StringWriter trace = new StringWriter();
            refusal.printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString())
                    .doesNotContain("hunter2", database.url().replaceAll(".*password=|&.*", ""));
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', textBlock = """
            UPDATE weir_state_1 SET total = 2000000000 WHERE pos = 2 | position 2 has the wrong length
            DELETE FROM weir_state_1 WHERE pos = 2                   | position 2 is missing
            DROP TABLE weir_state_1                                  | is damaged
            DELETE FROM weir_facts WHERE name = 'epoch'              | is damaged
            """)
        void damageIsNamed(String change, String message) {
            try (Store store = openHere()) {
                append(store, STATE, 70_000, 1, 2, 3);
            }
            database.execute(change);
            assertThatThrownBy(() -> {
                        try (Store store = openHere()) {
                            all(store, STATE);
                        }
                    })
                    .hasMessageContaining(message);
            assertThat(database.number("SELECT count(*)" + HOLDERS)).isZero();
        }
    }

    @Nested
    class Surroundings {
        private final TestDatabase own = Postgres.shared().newDatabase();

        @Test
        void aPublicationOfAllTablesStopsNeitherAnOpenNorATrim() {
            own.execute("CREATE PUBLICATION everything FOR ALL TABLES");
            try (Store store = open(own.source())) {
                append(store, STATE, 20, 1, 2);
                long first = own.number("SELECT min(id) FROM weir_generations");
                store.trim(STATE, 2);
                await().atMost(PATIENCE).until(() -> own.number("SELECT min(id) FROM weir_generations") > first);
            }
        }

        @Test
        void aTransactionTimeoutDoesNotEndARestore() {
            assumeTrue(own.number("SHOW server_version_num") >= 170_000, "Only PostgreSQL 17 and later have one.");
            PostgresStore place = PostgresStore.at(own.url() + "&options=-c%20transaction_timeout%3D500");
            place.restore(new Contents() {
                @Override
                public long trimmed(Log log) {
                    return 0;
                }

                @Override
                public void read(Log log, Consumer<Entry> reader) {
                    if (log == STATE) {
                        own.execute("SELECT pg_sleep(0.7)");
                        reader.accept(new Entry(STATE, 1, 0, new byte[1]));
                    }
                }
            });
            try (Store store = open(own.source())) {
                assertThat(positions(store, STATE)).containsExactly(1L);
            }
        }
    }
}
