package dev.weir.host.shared;

import dev.weir.WeirException;
import dev.weir.core.common.EngineSettings;
import dev.weir.host.threads.Threads;
import dev.weir.store.postgres.InboxTable;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries an instance's requests to the leader: by a call if it leads itself, and otherwise through the inbox. Those that
 * are made during one round trip share the next row. The inbox may lose a row, so what is not taken in time goes again.
 */
final class RequestSender {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long FIRST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long HEARTBEAT_NANOS = TimeUnit.SECONDS.toNanos(30);

    final Requests requests;

    /** Whether some engine has the store. While none has, sending again would only fill the inbox. */
    volatile boolean led;

    private final InboxTable inbox;
    private final InboxFormat format;
    private final Thread thread = Threads.daemon("requests", this::loop);
    private final Object sending = new Object();
    private volatile @Nullable Consumer<Envelope> local;
    private volatile @Nullable String problem;
    private volatile boolean closed;

    RequestSender(EngineSettings settings, byte[] hello, InboxTable inbox, InboxFormat format) {
        this.inbox = inbox;
        this.format = format;
        requests = new Requests(settings, hello, () -> LockSupport.unpark(thread));
    }

    void start() {
        thread.start();
    }

    /** Names this instance's own server while it leads, and otherwise null. */
    void sendTo(@Nullable Consumer<Envelope> server) {
        synchronized (sending) {
            local = server;
            problem = null;
            requests.rewind();
        }
        LockSupport.unpark(thread);
    }

    /** Sends what has been added. It never waits for the database. */
    void wake() {
        if (local != null) {
            synchronized (sending) {
                if (local != null) {
                    flush();
                    return;
                }
            }
        }
        LockSupport.unpark(thread);
    }

    @Nullable
    String problem() {
        return problem;
    }

    private void flush() {
        for (Envelope envelope = requests.nextEnvelope(); envelope != null; envelope = requests.nextEnvelope()) {
            send(envelope);
        }
    }

    private void send(Envelope envelope) {
        Consumer<Envelope> server = local;
        if (server != null) {
            server.accept(envelope);
        } else {
            inbox.send(format.write(Envelope.CODEC.encode(envelope)));
        }
        problem = null;
    }

    private void loop() {
        long patience = FIRST_PATIENCE_NANOS;
        long resentAt = System.nanoTime();
        long beatAt = resentAt;
        while (!closed) {
            long now = System.nanoTime();
            long stalled = requests.stalledNanos();
            if (stalled < FIRST_PATIENCE_NANOS) {
                patience = FIRST_PATIENCE_NANOS;
            } else if (led && local == null && now - resentAt >= patience) {
                requests.rewind();
                resentAt = now;
                patience = Math.min(LONGEST_PATIENCE_NANOS, 2 * patience);
            }
            boolean beats = problem != null || (led && now - beatAt > HEARTBEAT_NANOS);
            beatAt = beats ? now : beatAt;
            if (!trySending(beats)) {
                // Each new request unparks the thread, and must not have it try again at once.
                Threads.pause(Duration.ofNanos(TICK_NANOS));
            }
            LockSupport.parkNanos(this, TICK_NANOS);
        }
    }

    private boolean trySending(boolean beats) {
        synchronized (sending) {
            try {
                flush();
                if (beats || requests.owesEnvelope()) {
                    send(requests.emptyEnvelope(false));
                }
                return true;
            } catch (RuntimeException e) {
                problem = String.valueOf(e.getMessage());
                requests.rewind();
                return false;
            }
        }
    }

    void stop() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.join(thread, Duration.ofSeconds(1));
    }

    /** Has the leader forget this instance, unless its last segments may answer it. A leader does so by itself after an hour. */
    void close() {
        stop();
        if (!thread.isAlive() && problem == null && requests.isKnown() && (local == null || requests.isAllAnswered())) {
            try {
                send(requests.emptyEnvelope(true));
            } catch (WeirException e) {
                problem = e.getMessage();
            }
        }
    }
}
