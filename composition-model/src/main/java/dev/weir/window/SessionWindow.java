package dev.weir.window;

import dev.weir.Table;
import dev.weir.View;
import dev.weir.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs of a key's tuples with less than a gap between them. A tuple behind the watermark is late, even if its session is
 * still open. Otherwise it could join one that only backlog has kept from closing.
 */
final class SessionWindow<T, A> extends SummarizingWindow<T, A> {
    record Session(long start, long end) {}

    /**
     * A key's open sessions, in order.
     *
     * @param due not after the first one's end. It lags, so that a run of tuples does not move the key in the index.
     */
    record Open(long due, List<Session> sessions) {}

    private final long gap;
    private final Table<String, Open> open;

    /** By key and start. */
    private final Summaries<A> values;

    SessionWindow(WindowSpec<T, A> spec) {
        super(spec);
        gap = spec.grid.startOf(1);
        open = Table.of(spec.table("open"), String.class, Open.class);
        tables.add(open);
        values = new Summaries<>(this, spec.table(WindowTables.PANES), spec.aggregate);
        if (!spec.perKey) {
            closes(open.orderedIndex("due", Long.class, (key, own) -> own.due()), (tx, row) -> {
                List<Session> sessions = row.value().sessions();
                if (sessions.get(0).end() == row.value().due()) {
                    closeNext(tx, row.key());
                } else {
                    tx.put(open, row.key(), new Open(sessions.get(0).end(), sessions));
                }
            });
        }
    }

    @Override
    boolean isLate(long time, long watermark) {
        return time < watermark;
    }

    @Override
    long place(WindowTx tx, String key, long time, long watermark, A summary, long tuples) {
        return join(tx, key, time, time + gap, summary, tuples);
    }

    @Override
    void restore(WindowTx tx, Window.Closed<A> part, long watermark) {
        join(tx, part.key(), part.start(), part.end(), part.value(), 0);
    }

    @Override
    List<Window.Closed<A>> parts(View view, String key) {
        return view.get(open, key).stream()
                .flatMap(own -> own.sessions().stream())
                .map(session -> new Window.Closed<>(
                        key,
                        session.start(),
                        session.end(),
                        view.get(values.table, new Block(key, session.start(), 0))
                                .orElseThrow()))
                .toList();
    }

    /** Adds a span, which makes one session of all that it overlaps, and gives that session's end. */
    private long join(WindowTx tx, String key, long time, long until, A summary, long tuples) {
        Open before = tx.get(open, key).orElse(new Open(Long.MAX_VALUE, List.of()));
        int at = before.sessions().size();
        while (at > 0 && before.sessions().get(at - 1).end() > time) {
            at--;
        }
        Session around = at < before.sessions().size() ? before.sessions().get(at) : null;
        if (around != null && around.start() <= time && until <= around.end()) {
            values.add(tx, new Block(key, around.start(), 0), summary, tuples);
            return around.end();
        }
        List<Session> sessions = new ArrayList<>(before.sessions());
        long start = around == null ? time : Math.min(time, around.start());
        long end = until;
        Block block = new Block(key, start, 0);
        values.add(tx, block, summary, tuples);
        while (at < sessions.size() && sessions.get(at).start() < until) {
            Session joined = sessions.remove(at);
            end = Math.max(end, joined.end());
            if (joined.start() != start) {
                values.add(tx, block, take(tx, key, joined), 0);
            }
        }
        sessions.add(at, new Session(start, end));
        tx.put(open, key, new Open(Math.min(before.due(), sessions.get(0).end()), sessions));
        return end;
    }

    private A take(WindowTx tx, String key, Session session) {
        Block block = new Block(key, session.start(), 0);
        A value = tx.get(values.table, block).orElseThrow();
        values.remove(tx, block);
        return value;
    }

    @Override
    long nextEnd(View view, String key) {
        return view.get(open, key).map(own -> own.sessions().get(0).end()).orElse(Long.MAX_VALUE);
    }

    @Override
    void closeNext(WindowTx tx, String key) {
        List<Session> sessions = tx.get(open, key).orElseThrow().sessions();
        Session first = sessions.get(0);
        A summary = take(tx, key, first);
        emit(tx, key, first.start(), first.end(), () -> List.of(summary));
        if (sessions.size() == 1) {
            tx.delete(open, key);
        } else {
            tx.put(open, key, new Open(sessions.get(1).end(), sessions.subList(1, sessions.size())));
        }
    }

    @Override
    public Optional<A> current(View view, String key) {
        return view.get(open, key)
                .map(own -> own.sessions().get(own.sessions().size() - 1))
                .filter(last -> clock != Clock.ENGINE || last.end() > view.now().toEpochMilli())
                .flatMap(last -> view.get(values.table, new Block(key, last.start(), 0)));
    }

    @Override
    public long lastEnd(long latest, long limit) {
        return latest + gap <= limit ? latest + gap : NO_WATERMARK;
    }
}
