package dev.weir.host.shared;

import dev.weir.WeirException;
import dev.weir.codec.ByteSource;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.routing.Mailboxes.Mail;
import dev.weir.host.Backpressure;
import dev.weir.host.Delivery;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One instance's requests, from when they are made until they are answered, whoever leads. They are numbered, and a leader
 * takes only the one that follows the last which the journal has. So whatever has not been taken may be sent again and
 * again. Any thread may use it.
 */
final class Requests {
    private static final int MOST_UNTAKEN = 16_384;
    private static final int ENVELOPE_BYTES = 1 << 20;

    /** Every instance keeps answers on its heap until an envelope says that they were collected. */
    private static final int MOST_UNREPORTED_BYTES = 32 << 10;

    /** A lengthy one may have been taken by a leader that stored nothing of it. It does no harm twice. */
    private record Request(
            long number,
            Envelope.Request body,
            int batches,
            boolean lengthy,
            @Nullable Waiter<?, ?> waiter) {}

    private final EngineSettings settings;
    private final byte[] hello;
    private final Runnable whenUnsent;
    private final Deque<Request> unsent = new ArrayDeque<>();
    private final Deque<Request> sent = new ArrayDeque<>();
    private final Map<Long, Request> unanswered = new HashMap<>();

    private volatile String sender = "";
    private volatile long collected;
    private volatile Notice.Room room = Notice.Room.PLENTY;

    /** Whether the journal knows the sender. Until then only its first request goes out, which has no effect. */
    private volatile boolean known;

    private long last;
    private long untakenBatches;
    private long untakenBytes;
    private long unreportedBytes;
    private long movedAt = System.nanoTime();
    private long answeredAt = System.nanoTime();
    private volatile @Nullable WeirException closed;

    /** The hello is a command with no effect. The callback must not block. */
    Requests(EngineSettings settings, byte[] hello, Runnable whenUnsent) {
        this.settings = settings;
        this.hello = hello;
        this.whenUnsent = whenUnsent;
        beginAnew();
    }

    private synchronized void beginAnew() {
        unsent.clear();
        sent.clear();
        unanswered.clear();
        sender = UUID.randomUUID().toString();
        known = false;
        collected = 0;
        last = 0;
        untakenBatches = 0;
        untakenBytes = 0;
        queue(new Envelope.Request(hello, false), 1, false, null);
    }

    String sender() {
        return sender;
    }

    long collected() {
        return collected;
    }

    boolean isKnown() {
        return known;
    }

    /** Why the leader refuses the calling thread's new input, if it does. */
    @Nullable
    String refusal() {
        return Delivery.isReader() ? room.refusalOfReaders() : room.refusal();
    }

    void requireOpen() {
        WeirException why = closed;
        if (why != null) {
            throw new WeirException(String.valueOf(why.getMessage()), why);
        }
    }

    /** Waits until the leader is not too far behind and, if an origin is named, has room for it or refuses it. False if it may not wait. */
    synchronized boolean awaitRoom(@Nullable String origin, boolean mayWait) {
        requireOpen();
        while (untakenBatches >= Math.min(MOST_UNTAKEN, settings.maxUnfinished)
                || untakenBytes >= settings.maxUndurable
                || Backpressure.isEnoughOnItsWay(untakenBatches, untakenBytes, settings)
                || (origin != null && room.full().contains(origin) && refusal() == null)) {
            if (!mayWait) {
                return false;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new WeirException(
                        "The thread was interrupted while it waited for room. Nothing was submitted.", e);
            }
            requireOpen();
        }
        return true;
    }

    synchronized void add(Envelope.Request body, int batches, boolean lengthy, Waiter<?, ?> waiter) {
        WeirException why = closed;
        if (why != null) {
            waiter.fail(why);
            requireOpen();
        }
        queue(body, batches, lengthy, waiter);
    }

    private void queue(Envelope.Request body, int batches, boolean lengthy, @Nullable Waiter<?, ?> waiter) {
        movedAt = isAllTaken() ? System.nanoTime() : movedAt;
        Request request = new Request(++last, body, batches, lengthy, waiter);
        unsent.add(request);
        untakenBatches += batches;
        untakenBytes += body.command().length;
        if (waiter != null) {
            unanswered.put(request.number(), request);
        }
    }

    /** The next of those that have not been sent, if there are any. */
    synchronized @Nullable Envelope nextEnvelope() {
        List<Envelope.Request> bodies = new ArrayList<>();
        long first = unsent.isEmpty() ? 0 : unsent.element().number();
        for (long bytes = 0;
                bytes < ENVELOPE_BYTES
                        && !unsent.isEmpty()
                        && (known || unsent.element().number() == 1); ) {
            Request request = unsent.remove();
            sent.add(request);
            bodies.add(request.body());
            bytes += request.body().command().length;
        }
        return bodies.isEmpty() ? null : envelope(first, bodies, false);
    }

    /** One that only says that the sender is still there, or with the flag that it is leaving. */
    Envelope emptyEnvelope(boolean leaving) {
        return envelope(0, List.of(), leaving);
    }

    private synchronized Envelope envelope(long first, List<Envelope.Request> bodies, boolean leaving) {
        unreportedBytes = 0;
        return new Envelope(sender, collected, first, bodies, leaving);
    }

    /** Whether it has collected so much since its last envelope that it should send one, even with no request. */
    synchronized boolean owesEnvelope() {
        return unreportedBytes > MOST_UNREPORTED_BYTES;
    }

    /** Has all that has not been taken sent again. */
    synchronized void rewind() {
        while (!sent.isEmpty()) {
            unsent.addFirst(sent.removeLast());
        }
    }

    /** For how long requests have been waiting without any being taken. */
    synchronized long stalledNanos() {
        return isAllTaken() ? 0 : System.nanoTime() - movedAt;
    }

    private boolean isAllTaken() {
        return sent.isEmpty() && unsent.isEmpty();
    }

    synchronized boolean isAllAnswered() {
        return unanswered.isEmpty();
    }

    /** Takes a sender's durable mail after {@link #collected}, which is null if the journal does not know that sender. */
    synchronized void receive(String of, @Nullable Mail mail) {
        if (!of.equals(sender) || (mail == null && !known)) {
            return;
        }
        if (mail == null || mail.after() != collected || mail.box().written() < collected) {
            lose();
            return;
        }
        boolean wasKnown = known;
        known = true;
        collected = mail.box().written();
        unreportedBytes += mail.answers().length;
        boolean moved = drop(sent, mail.box().taken());
        moved |= drop(unsent, mail.box().taken());
        for (ByteSource notices = new ByteSource(mail.answers()); notices.hasMore(); moved = true) {
            hear(Notice.CODEC.read(notices));
        }
        if (!wasKnown || owesEnvelope()) {
            whenUnsent.run();
        }
        if (moved) {
            answeredAt = System.nanoTime();
            notifyAll();
        }
    }

    private boolean drop(Deque<Request> requests, long taken) {
        boolean any = false;
        while (!requests.isEmpty() && requests.element().number() <= taken) {
            Request request = requests.remove();
            untakenBatches -= request.batches();
            untakenBytes -= request.body().command().length;
            any = true;
        }
        movedAt = any ? System.nanoTime() : movedAt;
        return any;
    }

    private void hear(Notice notice) {
        if (notice instanceof Notice.Room now) {
            room = now;
            if (now.newTerm()) {
                askNewLeader();
            }
            return;
        }
        Notice.Response response = (Notice.Response) notice;
        Request request = unanswered.get(response.request());
        if (request != null && isLast(Objects.requireNonNull(request.waiter()), response)) {
            unanswered.remove(request.number());
        }
    }

    private static boolean isLast(Waiter<?, ?> waiter, Notice.Response response) {
        try {
            if (!(response instanceof Notice.Refused refused)) {
                return waiter.hear(response);
            }
            waiter.fail(refused.exception());
        } catch (RuntimeException unreadable) {
            waiter.fail(new WeirException(
                    "The leader has done this, but its answer cannot be read here: " + unreadable.getMessage(),
                    unreadable));
        }
        return true;
    }

    private void askNewLeader() {
        rewind();
        long taken = unsent.isEmpty() ? last : unsent.element().number() - 1;
        unanswered.values().stream()
                .filter(request -> request.lengthy() && request.number() <= taken)
                .sorted(Comparator.comparingLong(Request::number))
                .toList()
                .forEach(request -> {
                    unanswered.remove(request.number());
                    queue(request.body(), request.batches(), true, request.waiter());
                });
        whenUnsent.run();
    }

    private void lose() {
        WeirException why =
                new WeirException("The store no longer knows this instance's requests: it was out of touch for over"
                        + " an hour, or the database has lost commits. This one may or may not have had its effect.");
        unanswered
                .values()
                .forEach(request -> Objects.requireNonNull(request.waiter()).fail(why));
        beginAnew();
        notifyAll();
        whenUnsent.run();
    }

    /** Waits, up to a limit, for the journal to know the sender. */
    synchronized void awaitKnown(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!known && waitUntil(deadline)) {
            // Mail wakes it.
        }
    }

    /** Takes no more, and waits up to a limit: until all have been taken, and then while answers come with no longer a pause. */
    synchronized void drain(Duration limit, Duration pause) {
        closed = new WeirException("The engine is closed.");
        notifyAll();
        long deadline = System.nanoTime() + limit.toNanos();
        while (!unanswered.isEmpty()) {
            long quiet = answeredAt + pause.toNanos();
            if (!waitUntil(isAllTaken() && quiet - deadline < 0 ? quiet : deadline)) {
                return;
            }
        }
    }

    private boolean waitUntil(long deadline) {
        long left = deadline - System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.timedWait(this, left);
            return left > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
