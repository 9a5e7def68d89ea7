package dev.weir.core;

import dev.weir.Row;
import dev.weir.store.Log;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** How far back the journal goes. It marks the journal off in stretches, and lets go of the oldest as they age. */
final class Horizon {
    private static final int STRETCHES = 64;
    private static final String POSITION = "horizon";

    /** Segments from {@code first} through {@code last}, with the wall times of both and their size. */
    record Stretch(long first, long last, long firstTime, long lastTime, long bytes) {}

    private final long maxAge;
    private final long maxBytes;
    private final Facts facts;
    private final Rows<Long, Stretch> rows;
    private final Deque<Stretch> stretches = new ArrayDeque<>();
    private long bytes;
    private long unmarkedBytes;
    private long position;

    /** What the logs were last trimmed to. The first segment trims again, in case a crash came between. */
    private long trimmedTo;

    Horizon(Tables tables, Facts facts, Settings settings) {
        this.facts = facts;
        maxAge = settings.horizonMillis;
        // The other half is for the live rows, which the state log holds up to three times over.
        maxBytes = Math.max(1, Math.min(settings.horizonBytes, settings.diskBudget / 2));
        rows = SystemTable.MARKS.open(tables, Long.class, Stretch.class);
        rows.scan().stream()
                .map(Row::value)
                .sorted(Comparator.comparingLong(Stretch::first))
                .forEach(stretches::add);
        bytes = stretches.stream().mapToLong(Stretch::bytes).sum();
        position = Long.parseLong(facts.get(POSITION, "0"));
    }

    /** Everything at or before this position is beyond the horizon. */
    long position() {
        return position;
    }

    long bytes() {
        return bytes + unmarkedBytes;
    }

    /** Notes a segment that is about to be written. */
    void mark(long segment, long wall) {
        Stretch stretch = new Stretch(segment, segment, wall, wall, 0);
        Stretch last = stretches.pollLast();
        if (last != null) {
            // A segment's size is known only once it is written, so it is added to its stretch now.
            long size = last.bytes() + unmarkedBytes;
            bytes += unmarkedBytes;
            if (wall - last.firstTime() < maxAge / STRETCHES && size < maxBytes / STRETCHES) {
                stretch = new Stretch(last.first(), segment, last.firstTime(), wall, size);
            } else {
                add(new Stretch(last.first(), last.last(), last.firstTime(), last.lastTime(), size));
            }
        }
        unmarkedBytes = 0;
        add(stretch);
    }

    private void add(Stretch stretch) {
        stretches.add(stretch);
        rows.put(stretch.first(), stretch);
    }

    void wrote(long segmentBytes) {
        unmarkedBytes += segmentBytes;
    }

    /** Has a segment trim the logs that go with the horizon, if that has moved. */
    void trim(Map<Log, Long> trims) {
        if (trimmedTo < position) {
            trimmedTo = position;
            List.of(Log.ARCHIVE, Log.OUTPUT, Log.HISTORY).forEach(log -> trims.put(log, trimmedTo));
        }
    }

    void advance(long wall) {
        while (wall >= dueAt() || exceeds(maxBytes)) {
            letOldestGo();
        }
    }

    /** Lets go of all but about so many bytes, this once. */
    void shrinkTo(long limit) {
        while (exceeds(limit)) {
            letOldestGo();
        }
    }

    private boolean exceeds(long limit) {
        return bytes > limit && stretches.size() > 1;
    }

    private void letOldestGo() {
        Stretch oldest = stretches.remove();
        rows.delete(oldest.first());
        bytes -= oldest.bytes();
        position = oldest.last();
        facts.put(POSITION, Long.toString(position));
    }

    /** The wall time at which the oldest stretch passes it. */
    long dueAt() {
        return stretches.isEmpty() ? Long.MAX_VALUE : stretches.element().lastTime() + maxAge;
    }
}
