package dev.weir.core.rollback;

import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Journal;
import dev.weir.graph.Graph;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the archive that the cascade of an unfinished composite may need. Such a cascade can reach back past the
 * composite itself, through a reader that began earlier, so only a search can tell how far.
 *
 * <p>A composite that has ended reads nothing more, so it never joins a cascade that it was not in. What no unfinished
 * composite needs now is therefore never needed again, and one search serves until the horizon gets that far.
 */
public final class CascadeHold {
    /** After a search that allowed nothing more, the next waits this long. */
    private static final long PAUSE_MILLIS = 10_000;

    private final Graph graph;
    private final Journal journal;
    private final Clocks clocks;
    private final Composites composites;
    private final PendingSearches searches;
    private long freeThrough;
    private boolean searching;
    private long notBefore = Long.MIN_VALUE;

    /** The oldest that had written to a cascading table at the last look. Nothing more can go until it has ended. */
    private @Nullable Composite holder;

    public CascadeHold(Graph graph, Journal journal, Clocks clocks, Composites composites, PendingSearches searches) {
        this.graph = graph;
        this.journal = journal;
        this.clocks = clocks;
        this.composites = composites;
        this.searches = searches;
    }

    /** Whether the archive may be trimmed through a position. If that is not yet known, it is found out for later. */
    public boolean allows(long position) {
        if (!graph.cascades()) {
            return true;
        }
        if (position > freeThrough && !searching && holder() == null && clocks.steady >= notBefore) {
            look();
        }
        return position <= freeThrough;
    }

    public @Nullable Composite holder() {
        return holder == null || holder.ended ? null : holder;
    }

    private void look() {
        List<Composite> writers = composites.all().stream()
                .filter(composite -> composite.cascades && composite.hasCommitted())
                .toList();
        holder = writers.stream()
                .min(Comparator.comparingLong(composite -> composite.id))
                .orElse(null);
        long before = holder == null ? journal.last() : holder.id - 1;
        Set<Long> read = writers.stream()
                .filter(composite -> composite.read)
                .map(composite -> composite.id)
                .collect(Collectors.toSet());
        if (read.isEmpty() || before <= freeThrough) {
            freeThrough = Math.max(freeThrough, before);
            return;
        }
        searching = true;
        searches.findOldest(read, oldest -> {
            searching = false;
            long found = Math.min(before, oldest - 1);
            notBefore = found > freeThrough ? notBefore : clocks.steady + PAUSE_MILLIS;
            freeThrough = Math.max(freeThrough, found);
        });
    }
}
