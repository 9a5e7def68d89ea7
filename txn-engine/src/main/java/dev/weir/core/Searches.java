package dev.weir.core;

import dev.weir.core.Archive.Ended;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Finds ended composites. The store shows what ended up to the segment that asked; whatever ends from then on is kept
 * here until the answer comes, so nothing falls between the two.
 */
final class Searches {
    /** The composite that is looked for, and the position from which on the archive is read. */
    record Question(long id, long from) {}

    private final Outbox outbox;
    private final Horizon horizon;
    private final boolean cascades;
    private final Map<Question, Search> pending = new LinkedHashMap<>();

    Searches(Parts parts) {
        outbox = parts.outbox;
        horizon = parts.horizon;
        cascades = parts.graph.cascades();
    }

    void find(long id, long from, Consumer<Map<Long, Ended>> asker) {
        Search search = pending.computeIfAbsent(new Question(id, from), question -> {
            Search started = new Search(question, cascades, horizon.position());
            outbox.searches.add(started);
            return started;
        });
        search.askers.add(asker);
    }

    void ended(Ended ended) {
        if (pending.isEmpty()) {
            return;
        }
        if (cascades) {
            pending.values().forEach(search -> search.recent.add(ended));
            return;
        }
        Search search = pending.get(new Question(ended.id(), ended.id()));
        if (search != null) {
            search.recent.add(ended);
        }
    }

    void answered(Search search) {
        // One asker may end composites that the next must see as ended, so the search stays pending until the last.
        for (int i = 0; i < search.askers.size(); i++) {
            search.recent.forEach(ended -> search.keep(search.archived, ended));
            search.recent.clear();
            search.askers.get(i).accept(search.archived);
        }
        pending.remove(search.question);
    }

    boolean arePending() {
        return !pending.isEmpty();
    }
}
