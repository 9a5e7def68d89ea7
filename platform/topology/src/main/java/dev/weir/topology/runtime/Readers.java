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

    /** A reader moves on only by what its answer holds, so one that is cancelled or timed out loses nothing. */
    private record Question(long after, int limit, CompletableFuture<List<Entry>> answer) {
        long reached() {
            List<Entry> given = answer.isDone() && !answer.isCompletedExceptionally() ? answer.join() : List.of();
            return given == null || given.isEmpty()
                    ? after
                    : given.get(given.size() - 1).position();
        }
    }

    private final class Cursor implements StreamReader {
        private final String stream;
        private final AtomicBoolean open = new AtomicBoolean(true);
        private volatile Question last;

        /** For a reader from the start: through where all of the stream has passed the horizon. */
        private volatile long gone;

        Cursor(String stream, long position) {
            this.stream = stream;
            last = new Question(position, 1, CompletableFuture.completedFuture(List.of()));
        }

        @Override
        public CompletableFuture<List<Entry>> next(int limit) {
            if (limit < 1 || !last.answer().isDone()) {
                throw new IllegalStateException("Ask for at least one entry, and only once at a time.");
            }
            Question asked = new Question(position(), limit, new CompletableFuture<>());
            last = asked;
            synchronized (Readers.this) {
                if (isOver()) {
                    asked.answer().complete(List.of());
                } else if (isBehind(asked.after())) {
                    threads.execute(this::serve);
                }
            }
            return asked.answer();
        }

        private boolean isOver() {
            synchronized (Readers.this) {
                return closed || !open.get();
            }
        }

        /** Says whether there is something to answer with. If not, it waits. */
        private boolean isBehind(long position) {
            synchronized (Readers.this) {
                if (isOver() || position < tail.followed(stream)) {
                    return true;
                }
                waiting.computeIfAbsent(stream, name -> new HashSet<>()).add(this);
                return false;
            }
        }

        private void serve() {
            Question asked = last;
            try {
                while (!asked.answer().isDone() && isBehind(Math.max(asked.after(), gone))) {
                    answer(asked);
                }
            } catch (RuntimeException e) {
                asked.answer().completeExceptionally(e);
            }
        }

        private void answer(Question asked) {
            if (isOver()) {
                asked.answer().complete(List.of());
                return;
            }
            long position = Math.max(asked.after(), gone);
            long through = tail.followed(stream);
            List<Entry> entries = tail.page(stream, position, through, asked.limit());
            long oldest = entries.isEmpty() ? through + 1 : entries.get(0).position();
            if (position > 0 && oldest > position + 1) {
                throw new TopologyException(
                        TopologyException.Reason.GONE,
                        "The stream \"" + stream + "\" no longer has the items after " + position + ". Read after "
                                + (oldest - 1) + " to go on with the oldest that it has.");
            }
            if (entries.isEmpty()) {
                gone = through;
            } else {
                asked.answer().complete(entries);
            }
        }

        @Override
        public long position() {
            return Math.max(last.reached(), gone);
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
                last.answer().complete(List.of());
            }
        }
    }
}
