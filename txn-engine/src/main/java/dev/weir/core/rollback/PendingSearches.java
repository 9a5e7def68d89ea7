package dev.weir.core.rollback;

import dev.weir.core.common.EngineSettings;
import dev.weir.core.composite.Archive;
import dev.weir.core.composite.Archive.Ended;
import dev.weir.core.composite.ArchiveIndex;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.journal.Journal;
import dev.weir.graph.Graph;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Finds ended composites. The store shows what ended up to the segment that asked; whatever ends from then on is kept
 * until the answer comes, so nothing falls between the two.
 */
public final class PendingSearches {
    private static final long MOST_WORKING_BYTES = 16 << 20;
    private static final int SHARE_OF_BUDGET = 16;

    private final Graph graph;
    private final Journal journal;
    private final Composites composites;
    private final ArchiveIndex index;
    private final List<ArchiveReader> askedSearches;
    private final Map<ArchiveReader, Runnable> forChildren = new HashMap<>();
    private final long workingBytes;
    private final Set<ArchiveSearch> pending = new LinkedHashSet<>();
    private final Map<Long, ArchiveSearch> byVictim = new HashMap<>();

    public PendingSearches(
            Graph graph,
            EngineSettings settings,
            Journal journal,
            Composites composites,
            ArchiveIndex index,
            List<ArchiveReader> askedSearches) {
        this.index = index;
        this.graph = graph;
        this.journal = journal;
        this.composites = composites;
        this.askedSearches = askedSearches;

        workingBytes = Math.min(MOST_WORKING_BYTES, settings.heapBudget / SHARE_OF_BUDGET);
    }

    /** Gives the records of a composite and of those that its cascade may take in, with perhaps a few more. */
    void find(long id, Consumer<Map<Long, Ended>> asker) {
        byVictim.computeIfAbsent(id, victim -> start(Set.of(victim), true))
                .askers
                .add(asker);
    }

    /** Gives the lowest id in the cascades of some composites. */
    void findOldest(Set<Long> victims, LongConsumer asker) {
        ArchiveSearch search = start(victims, false);
        search.askers.add(none -> asker.accept(search.oldest()));
    }

    void find(ChildSearch search, Runnable asker) {
        forChildren.put(search, asker);
        askedSearches.add(search);
    }

    private ArchiveSearch start(Set<Long> victims, boolean keepsRecords) {
        ArchiveSearch search = new ArchiveSearch(victims, graph.cascades(), workingBytes, keepsRecords);
        pending.add(search);
        // Whatever came after a composite may have read from it, so a cascade has to see all of that.
        long oldest = Collections.min(victims);
        ask(search, graph.cascades() ? ArchiveIndex.Span.from(oldest) : index.find(oldest));
        return search;
    }

    private void ask(ArchiveSearch search, ArchiveIndex.Span span) {
        search.startPass(span, journal.last());
        search.link(unfinished());
        askedSearches.add(search);
    }

    private List<Composite> unfinished() {
        return graph.cascades() ? composites.all() : List.of();
    }

    /** The archive has just taken in a composite. */
    public void ended(long id, Archive archive) {
        if (pending.isEmpty()) {
            return;
        }
        if (graph.cascades()) {
            archive.readLast(ended -> pending.forEach(search -> search.ended(ended)));
        } else if (byVictim.containsKey(id)) {
            archive.readLast(byVictim.get(id)::ended);
        }
    }

    /** One asker may end composites that the next must see as ended, so the search stays pending until the last. */
    public void answered(ArchiveReader reader) {
        if (!(reader instanceof ArchiveSearch search)) {
            Objects.requireNonNull(forChildren.remove(reader)).run();
            return;
        }
        while (!search.askers.isEmpty()) {
            long missedFrom = search.finishPass(unfinished(), journal.last());
            if (missedFrom != Long.MAX_VALUE) {
                ask(search, ArchiveIndex.Span.from(missedFrom));
                return;
            }
            search.askers.remove(0).accept(search.archived);
        }
        pending.remove(search);
        search.victims.forEach(victim -> byVictim.remove(victim, search));
    }

    public boolean arePending() {
        return !pending.isEmpty() || !forChildren.isEmpty();
    }
}
