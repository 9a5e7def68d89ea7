package dev.weir.benchmarks.latency;

import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.store.Store;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * The real store, watched for checkpoints. A checkpoint ends by trimming the state log through the last segment before
 * its first slice, so one trim tells both when it began and when it ended. The engine needs no switch and no probe.
 */
final class WatchedStore implements Store {
    /** In readings of {@link System#nanoTime}. */
    record Checkpoint(long began, long ended) {}

    private final Store store;
    private final NavigableMap<Long, Long> appendedAt = new ConcurrentSkipListMap<>();
    private final List<Checkpoint> checkpoints = new CopyOnWriteArrayList<>();

    WatchedStore(Store store) {
        this.store = store;
    }

    /** Those that have ended, oldest first. Another may be running. */
    List<Checkpoint> checkpoints() {
        return checkpoints;
    }

    @Override
    public void append(List<Entry> entries) {
        appendedAt.put(entries.get(0).position(), System.nanoTime());
        store.append(entries);
    }

    @Override
    public void trim(Log log, long through) {
        store.trim(log, through);
        if (log == Log.STATE) {
            // The first slice was cut before its segment was appended, but after the one before it was.
            appendedAt.headMap(through).clear();
            checkpoints.add(new Checkpoint(appendedAt.firstEntry().getValue(), System.nanoTime()));
        }
    }

    @Override
    public void read(Log log, long from, long oldestAtMost, Predicate<Entry> reader) {
        store.read(log, from, oldestAtMost, reader);
    }

    @Override
    public long trimmed(Log log) {
        return store.trimmed(log);
    }

    @Override
    public long bytes() {
        return store.bytes();
    }

    @Override
    public long freeBytes() {
        return store.freeBytes();
    }

    @Override
    public void close() {
        store.close();
    }
}
