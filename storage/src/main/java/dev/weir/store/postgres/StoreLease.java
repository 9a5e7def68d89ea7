package dev.weir.store.postgres;

import dev.weir.WeirException;
import dev.weir.store.StoreInUse;
import dev.weir.store.StoreThread;
import dev.weir.store.sql.ConnectionSource.Access;
import dev.weir.store.sql.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One engine's turn with a store in PostgreSQL.
 *
 * <p>An advisory lock says whose turn it is. It goes with its session: at once when the process dies, and after the
 * lease when the heartbeats stop. Safety rests neither on it nor on any clock. That is the epoch's job: a row that
 * each new holder changes, and that each transaction reads, and locks if it writes.
 */
final class StoreLease {
    /** What an engine does about the others. */
    enum Manner {
        /** It is refused if another has the store. */
        ALONE,
        /** It waits. */
        STANDBY,
        /** It is refused at once, and otherwise announces its writes to those who follow. */
        SHARED
    }

    private static final int BEATS_PER_LEASE = 5;

    /** The server takes a moment to notice that the last holder has died. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final StoreThread heart = new StoreThread("weir-store-heartbeat");
    private final CompletableFuture<WeirException> lost = new CompletableFuture<>();
    private final String store;
    private final PostgresConnections connections;
    private final Duration leaseTime;
    private final SqlSession session;
    private final PostgresSchema schema;
    private final long epoch;
    private final Manner manner;
    private long holder;

    /** Takes the store, on a session that it keeps. The caller closes the session if this fails. */
    StoreLease(String store, PostgresConnections connections, SqlSession session, Duration leaseTime, Manner manner)
            throws SQLException {
        this.manner = manner;
        this.store = store;
        this.connections = connections;
        this.session = session;
        this.leaseTime = leaseTime;
        schema = session.read(() -> PostgresSchema.find(session, store));
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (!session.transact(this::tryLock)) {
            if (manner == Manner.SHARED || (manner == Manner.ALONE && System.nanoTime() - deadline > 0)) {
                throw new StoreInUse(store);
            }
            StoreInUse.pause();
        }
        epoch = session.transact(() -> schema.takeOver(session, store, leaseTime));
        beatLater();
    }

    PostgresSchema schema() {
        return schema;
    }

    /** Begins a transaction that can commit only while this lease is held. */
    void begin(SqlSession other, Access access) throws SQLException {
        requireHeld();
        if (other.isFresh() && !schema.isOnSameServer(other)) {
            throw lose(
                    new WeirException(
                            store
                                    + " is lost to this engine because PostgreSQL has restarted or failed over; it can be opened again."));
        }
        if (!schema.begin(other, access, leaseTime, manner == Manner.SHARED).equals(OptionalLong.of(epoch))) {
            throw lose(takenOver());
        }
    }

    void requireHeld() {
        if (isLost()) {
            throw lose(lost.join());
        }
    }

    boolean isLost() {
        return lost.isDone();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listener only passes the news on.
    void whenLost(Consumer<WeirException> listener) {
        lost.thenAccept(listener);
    }

    void end() {
        heart.stop();
        session.close();
    }

    private boolean tryLock() throws SQLException {
        holder = session.number("SELECT pg_backend_pid()").orElseThrow();
        return schema.tryLock(session, leaseTime);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A beat keeps its own failure.
    private void beatLater() {
        heart.startAfter(leaseTime.dividedBy(BEATS_PER_LEASE), this::beat);
    }

    private boolean beat() {
        try {
            try {
                session.read(this::check);
            } catch (SQLException lostItsSession) {
                session.transact(this::regain);
            }
            beatLater();
        } catch (SQLException | RuntimeException | Error failure) {
            markLost(PostgresFailures.explain(store, "reached", failure));
        }
        return true;
    }

    private boolean check() throws SQLException {
        begin(session, Access.READ);
        return true;
    }

    /** Takes the lock again if nobody has meanwhile. The server may not have noticed that the old session is gone. */
    private boolean regain() throws SQLException {
        check();
        schema.evict(session, holder);
        if (!tryLock()) {
            throw takenOver();
        }
        return check();
    }

    private WeirException takenOver() {
        return new WeirException(store + " has been taken over by another engine, so this one can commit nothing.");
    }

    private void markLost(WeirException why) {
        if (lost.complete(why)) {
            connections.breakAll();
        }
    }

    /** The first reason stands. */
    private WeirException lose(WeirException why) {
        markLost(why);
        return new WeirException(String.valueOf(lost.join().getMessage()), lost.join());
    }
}
