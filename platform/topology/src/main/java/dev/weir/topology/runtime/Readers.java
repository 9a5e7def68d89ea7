package dev.weir.topology.runtime;

import dev.weir.topology.Entry;
import dev.weir.topology.StreamReader;
import dev.weir.topology.TopologyException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** The open {@link StreamReader}s. One that has caught up is only an entry in a set, until its stream grows. */
final class Readers {
    private final Tail tail;
    private final Listeners listeners;
    private final Executor threads;
    private final Map<String, Set<Cursor>> waiting = new HashMap<>();
    private boolean closed;

    Readers(Tail tail, Listeners listeners, Executor threads) {
        this.tail = tail;
        this.listeners = listeners;
        this.threads = threads;
    }

    StreamReader open(String stream, long after) {
        long start = after < 0 ? tail.known(stream) : after;
        listeners.readerCame(stream);
        return new Cursor(stream, start);
    }

    synchronized void grown(String stream) {
        Set<Cursor> woken = waiting.remove(stream);
        if (woken != null) {
            threads.execute(() -> woken.forEach(Cursor::serve));
        }
    }

    void close() {
        List<Cursor> all;
        synchronized (this) {
            closed = true;
            all = waiting.values().stream().flatMap(Set::stream).toList();
        }
        all.forEach(Cursor::close);
    }

    private final class Cursor implements StreamReader {
        private final String stream;
        private final AtomicBoolean open = new AtomicBoolean(true);
        private volatile long position;
        private volatile int limit;
        private volatile CompletableFuture<List<Entry>> answer = CompletableFuture.completedFuture(List.of());

        Cursor(String stream, long position) {
            this.stream = stream;
            this.position = position;
        }

        @Override
        public CompletableFuture<List<Entry>> next(int limit) {
            if (limit < 1 || !answer.isDone()) {
                throw new IllegalStateException("Ask for at least one entry, and only once at a time.");
            }
            CompletableFuture<List<Entry>> asked = new CompletableFuture<>();
            this.limit = limit;
            answer = asked;
            synchronized (Readers.this) {
                if (isBehind()) {
                    threads.execute(this::serve);
                }
            }
            return asked;
        }

        /** Says whether there is something to answer with. If not, it waits. */
        private boolean isBehind() {
            synchronized (Readers.this) {
                if (closed || !open.get()) {
                    answer.complete(List.of());
                    return false;
                }
                if (position < tail.followed(stream)) {
                    return true;
                }
                waiting.computeIfAbsent(stream, name -> new HashSet<>()).add(this);
                return false;
            }
        }

        private void serve() {
            if (!isBehind()) {
                return;
            }
            try {
                long through = tail.followed(stream);
                List<Entry> entries = tail.page(stream, position, through, limit);
                long oldest = entries.isEmpty() ? through + 1 : entries.get(0).position();
                if (position > 0 && oldest > position + 1) {
                    throw new TopologyException(
                            TopologyException.Reason.GONE,
                            "The stream \"" + stream + "\" no longer has the items after " + position + ". Read after "
                                    + (oldest - 1) + " to go on with the oldest that it has.");
                }
                position = oldest + entries.size() - 1;
                if (entries.isEmpty()) {
                    serve();
                } else {
                    answer.complete(entries);
                }
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
            }
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public void close() {
            if (open.getAndSet(false)) {
                synchronized (Readers.this) {
                    waiting.computeIfPresent(stream, (name, cursors) -> {
                        cursors.remove(this);
                        return cursors.isEmpty() ? null : cursors;
                    });
                }
                listeners.readerLeft(stream);
                answer.complete(List.of());
            }
        }
    }
}
