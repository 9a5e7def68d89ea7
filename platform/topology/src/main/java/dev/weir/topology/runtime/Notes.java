package dev.weir.topology.runtime;

import dev.weir.topology.State;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the platform keeps about a node: how far its life has come, its timers, and its waiting and failed items. */
record Notes(State rows) {
    static final String STARTED = "started";
    static final String FINISHED = "finished";
    static final String ENDED_INPUTS = "ended";

    private static final String STOPPED = "stopped";
    private static final String LAST_ID = "id";
    private static final String WAITING = "waiting";
    private static final String FAILED = "failed";
    private static final String TIMER = "timer/";

    /** A failed item, and the node at which it entered its unit, or empty for the topology's entry. */
    record Failure(long id, String entry, Hop hop, String error, Instant time) {}

    /** A timer that is set. Its period is 0 if it does not repeat. */
    record Timer(long due, long period) {}

    boolean has(String mark) {
        return rows.get(mark) != null;
    }

    long add(String counter, long amount) {
        long sum = rows.count(counter) + amount;
        rows.put(counter, sum);
        return sum;
    }

    @Nullable
    String stopped() {
        return (String) rows.get(STOPPED);
    }

    void stopped(@Nullable String reason) {
        rows.put(STOPPED, reason);
    }

    long waiting() {
        return rows.count(WAITING);
    }

    /** An item that has waited before gets its old place back. Returns how many wait. */
    long addWaiting(Hop hop) {
        Hop placed = hop.slot() == 0 ? hop.waiting(add(LAST_ID, 1)) : hop;
        rows.put(key(WAITING, placed.slot()), placed.text());
        return add(WAITING, 1);
    }

    @Nullable
    Hop takeWaiting() {
        for (Map.Entry<String, @Nullable Object> first :
                rows.range(WAITING + "/", 1).entrySet()) {
            rows.remove(first.getKey());
            add(WAITING, -1);
            return Hop.read(String.valueOf(first.getValue()));
        }
        return null;
    }

    long failed() {
        return rows.count(FAILED);
    }

    /** Returns how many are kept. */
    long addFailure(String entry, Hop hop, String error, Instant time) {
        long id = add(LAST_ID, 1);
        rows.put(key(FAILED, id), List.of(id, entry, hop.waiting(0).text(), error, time.toEpochMilli()));
        return add(FAILED, 1);
    }

    List<Failure> failures(int limit) {
        return rows.range(FAILED + "/", limit).values().stream()
                .map(Notes::failure)
                .toList();
    }

    @Nullable
    Failure takeFailure(long id) {
        Object row = rows.get(key(FAILED, id));
        if (row == null) {
            return null;
        }
        rows.remove(key(FAILED, id));
        add(FAILED, -1);
        return failure(row);
    }

    private static Failure failure(@Nullable Object row) {
        List<?> parts = (List<?>) Objects.requireNonNull(row);
        return new Failure(
                (Long) parts.get(0),
                (String) parts.get(1),
                Hop.read((String) parts.get(2)),
                (String) parts.get(3),
                Instant.ofEpochMilli((Long) parts.get(4)));
    }

    @Nullable
    Timer timer(String key) {
        return rows.get(TIMER + key) instanceof List<?> parts
                ? new Timer((Long) parts.get(0), (Long) parts.get(1))
                : null;
    }

    void timer(String key, @Nullable Timer timer) {
        rows.put(TIMER + key, timer == null ? null : List.of(timer.due(), timer.period()));
    }

    Map<String, Timer> timers() {
        Map<String, Timer> timers = new LinkedHashMap<>();
        for (String row : rows.range(TIMER, Integer.MAX_VALUE).keySet()) {
            String key = row.substring(TIMER.length());
            timers.put(key, Objects.requireNonNull(timer(key)));
        }
        return timers;
    }

    private static String key(String kind, long id) {
        return kind + "/" + State.sortable(id);
    }
}
