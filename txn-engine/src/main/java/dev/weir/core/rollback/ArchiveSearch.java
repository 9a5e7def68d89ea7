package dev.weir.core.rollback;

import dev.weir.compensation.CascadeFilter;
import dev.weir.compensation.CascadeFilter.Candidate;
import dev.weir.core.composite.Archive;
import dev.weir.core.composite.Archive.Ended;
import dev.weir.core.composite.ArchiveIndex;
import dev.weir.core.composite.Commit;
import dev.weir.core.composite.Composite;
import dev.weir.core.schema.Origin;
import dev.weir.store.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A look through the archive for some composites and, if tables cascade, for all that may have read from them. The host
 * shows it the entries in its range, off the core's thread, and then hands it back. It may take
 * several such passes, and its memory grows only with the records that it keeps.
 */
public final class ArchiveSearch implements ArchiveReader {
    /** About what a record takes on the heap with its links, beside its commits. */
    private static final int RECORD_BYTES = 600;

    final Set<Long> victims;
    final List<Consumer<Map<Long, Ended>>> askers = new ArrayList<>();

    /** Filled by the host's thread during a pass, and by the core's between them. */
    final Map<Long, Ended> archived = new HashMap<>();

    /** What has ended since the pass was asked for. The core's thread alone uses these three. */
    private final List<Ended> recent = new ArrayList<>();

    private long recentBytes;
    private long askedAt;

    private final boolean cascades;
    private final long workingBytes;

    /** An unfinished composite has no record, and serves only as a link. */
    private final CascadeFilter<Optional<Ended>> filter;

    private long oldest;
    private ArchiveIndex.Span span = ArchiveIndex.Span.from(1);

    /**
     * Makes a search that has had no pass yet.
     *
     * @param workingBytes what it may take for composites that it passes over
     * @param keepsRecords whether it fills {@link #archived}, or finds only the {@link #oldest}
     */
    ArchiveSearch(Set<Long> victims, boolean cascades, long workingBytes, boolean keepsRecords) {
        this.victims = victims;
        this.cascades = cascades;
        this.workingBytes = workingBytes;
        oldest = Collections.min(victims);
        filter = new CascadeFilter<>(
                victims,
                workingBytes,
                member -> member.record().ifPresent(ended -> {
                    oldest = Math.min(oldest, ended.id());
                    if (keepsRecords) {
                        archived.put(ended.id(), ended);
                    }
                }));
    }

    /** Prepares a pass through a span of all that has been sealed by the next segment, which is above the last number. */
    void startPass(ArchiveIndex.Span entries, long lastNumber) {
        span = entries;
        askedAt = lastNumber;
        recent.clear();
        recentBytes = 0;
        filter.startAt(entries.from());
    }

    @Override
    public ArchiveIndex.Span span() {
        return span;
    }

    @Override
    public long oldestAtMost() {
        return cascades ? Long.MAX_VALUE : Collections.max(victims);
    }

    @Override
    public void show(Entry entry) {
        Archive.read(entry, id -> cascades || victims.contains(id), ended -> offer(ended, entry.position()));
    }

    /** The lowest id in the cascades. */
    long oldest() {
        return oldest;
    }

    /** Keeps a composite that ends during a pass. If too many do, another pass finds them in the archive instead. */
    void ended(Ended ended) {
        if ((cascades || victims.contains(ended.id())) && !hasOverflowed()) {
            recent.add(ended);
            recentBytes += RECORD_BYTES + ended.commits().length;
        }
    }

    private boolean hasOverflowed() {
        return recentBytes > workingBytes && recent.size() > 1;
    }

    /** Takes in what has ended since the pass began, and says where another must start, or {@code Long.MAX_VALUE}. */
    long finishPass(List<Composite> unfinished, long lastNumber) {
        long overflow = hasOverflowed() ? askedAt : Long.MAX_VALUE;
        recent.forEach(ended -> offer(ended, lastNumber));
        recent.clear();
        recentBytes = 0;
        link(unfinished);
        return Math.min(overflow, filter.missedFrom());
    }

    /** Takes in the unfinished composites that others have read. Those that nobody has read lead nowhere. */
    void link(List<Composite> unfinished) {
        for (Composite composite : unfinished) {
            if (cascades && (composite.read || composite.origin.kind() == Origin.Kind.ARCHIVE)) {
                // They are in memory anyway, so remembering them costs the search nothing.
                filter.offer(candidate(composite.id, Optional.empty(), composite.commits.toByteArray(), 0), 0);
            }
        }
    }

    private void offer(Ended ended, long position) {
        filter.offer(
                candidate(ended.id(), Optional.of(ended), ended.commits(), RECORD_BYTES + ended.commits().length),
                position);
    }

    private static Candidate<Optional<Ended>> candidate(long id, Optional<Ended> record, byte[] commits, long bytes) {
        List<Long> numbers = new ArrayList<>(2);
        List<Long> readFrom = new ArrayList<>(2);
        for (Commit commit : Commit.readAll(id, commits)) {
            numbers.add(commit.seq());
            readFrom.addAll(commit.readFrom());
        }
        return new Candidate<>(id, record, numbers, readFrom, bytes);
    }
}
