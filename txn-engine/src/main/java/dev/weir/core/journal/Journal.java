package dev.weir.core.journal;

import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.codec.ByteSource;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.Fetches;
import dev.weir.disk.Flush;
import dev.weir.disk.Mark;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import dev.weir.table.Tables;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state log: how rows become durable, and come back.
 *
 * <p>A segment is durable whole or not at all, so it holds only the last value of each row that changed in it. A
 * checkpoint is no separate thing: for a while each segment also carries a slice of the unchanged rows, and once every
 * row has been carried, all segments before the first slice can go. Recovery replays what is left.
 *
 * <p>One counter numbers composites, commits, outputs, events and segments. So a segment's position is above every
 * number in it, and below every number after it.
 */
public final class Journal {
    private static final long SLACK_BYTES = 8 << 20;
    /** Transactions wait for the slice that rides with them, so it is small unless the segment holds nothing else. */
    private static final int LEAST_SLICE_BYTES = 4 << 10;

    private static final int IDLE_SLICE_BYTES = 28 << 10;
    private static final int RARE_SLICE_BYTES = 1 << 20;

    /** An entry is held several times over on its way to the store, so a slice must not treble a full segment. */
    private static final int MOST_SLICE_BYTES =
            (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 128);

    /** An open replays no more than about this much after the local file's mark. */
    private static final long MOST_UNFLUSHED_BYTES = 16 << 20;

    public final Tables tables;
    public final Clocks clocks = new Clocks();
    public final Fetches fetches;

    /** What the units in the open segment have written. */
    public long writtenBytes;

    /** The position of the last segment that is durable. A host's thread sets it, through that segment's first notice. */
    public volatile long durable;

    private final ByteSink sink = new ByteSink();
    private final @Nullable DiskMaps disk;
    private @Nullable Flush flush;
    private long unflushedBytes;
    private long sealedAt;
    private long counter;
    private long lastPosition;

    /** The position of the last segment that recovery does not need, and the size of those that it does. */
    private long base;

    private long bytesSinceBase;

    private boolean checkpointing;
    private long nextBase;
    private long bytesSinceNextBase;
    private boolean checkpointWanted;

    /** The position of the segment that completed the last checkpoint. */
    private long checkpointedAt;

    /** An empty journal, to be given the entries of the state log that follow the last one trimmed. */
    public Journal(long trimmed) {
        this(trimmed, null);
    }

    /** The same, with room for tables on disk. */
    public Journal(long trimmed, @Nullable DiskMaps disk) {
        this.disk = disk;
        tables = new Tables(disk);
        fetches = disk == null ? new Fetches() : disk.fetches;
        base = trimmed;
        lastPosition = trimmed;
    }

    /** Starts from a local file, given the entry that its mark names. The replay goes on after {@link #position}. */
    public void resume(Mark mark, Entry entry) {
        ByteSource notes = new ByteSource(mark.notes());
        long logged = notes.readVarLong();
        if (tables.resume(notes, mark.position())) {
            ByteSource source = new ByteSource(entry.bytes());
            source.readVarLong();
            reach(entry, source);
            bytesSinceBase = logged;
        }
    }

    private void reach(Entry entry, ByteSource source) {
        clocks.now = source.readSigned();
        clocks.wall = source.readSigned();
        lastPosition = entry.position();
        counter = lastPosition;
        durable = lastPosition;
    }

    public void replay(Entry entry) {
        if (entry.isEncrypted()) {
            throw new WeirException("The store is encrypted, and no key was given. Name its key file with --key.");
        }
        ByteSource source = new ByteSource(entry.bytes());
        if (source.readVarLong() != lastPosition) {
            throw new WeirException("The store is damaged: part of its journal is missing before position "
                    + entry.position() + ". Restore it from a copy.");
        }
        reach(entry, source);
        tables.load(source, lastPosition);
        unflushedBytes += entry.bytes().length;
        bytesSinceBase += entry.bytes().length;
    }

    /** The properties of the composition that last ran on it. */
    public Map<String, String> properties() {
        return StoredProperties.read(tables);
    }

    /** The position of the last segment that was replayed or sealed. */
    public long position() {
        return lastPosition;
    }

    /** When, by the steady clock, the last segment was sealed. */
    public long sealedAt() {
        return sealedAt;
    }

    /** Leaves out the numbers up to this one. */
    public void skipTo(long number) {
        counter = number;
    }

    public long next() {
        return ++counter;
    }

    public long last() {
        return counter;
    }

    /** Has a checkpoint begin with the next segment, unless nothing has been written since the last. */
    public void checkpointSoon() {
        checkpointWanted = !checkpointing && checkpointedAt < lastPosition;
    }

    /** About what the open segment's changes will take in its entry, with their keys. */
    public long changedBytes() {
        return tables.changedBytes();
    }

    public boolean hasChanges() {
        return checkpointing || checkpointWanted || tables.hasChanges() || tables.isFull() || tables.isMisplaced();
    }

    /** Waiting composites can always take this much of the heap. With no disk they all stay. */
    public long restingBytes() {
        return disk == null ? Long.MAX_VALUE : disk.inMemoryBytes / 2;
    }

    /** What the last seal has left for the local file, if anything. */
    public @Nullable Flush takeFlush() {
        Flush taken = flush;
        flush = null;
        return taken;
    }

    /**
     * Writes a segment's entry. A checkpoint begins when replay would read over twice the live rows, or when the log
     * holds anything from beyond the horizon.
     * @param sizeBound the horizon's, so that a small one keeps this log small too
     * @param rare whether segments are far apart, so that a checkpoint must take few of them
     */
    public Entry seal(long position, long horizon, long sizeBound, boolean rare, Map<Log, Long> trims) {
        writtenBytes = 0;
        sealedAt = clocks.steady;
        sink.clear();
        sink.writeVarLong(lastPosition);
        sink.writeSigned(clocks.now);
        sink.writeSigned(clocks.wall);
        int least = rare ? RARE_SLICE_BYTES : tables.hasChanges() ? LEAST_SLICE_BYTES : IDLE_SLICE_BYTES;
        tables.writeChanges(sink, least);
        int changes = sink.size();
        if (!checkpointing
                && (checkpointWanted
                        || base < horizon
                        || bytesSinceBase > 2 * tables.liveBytes() + Math.min(SLACK_BYTES, sizeBound / 4))) {
            tables.beginCheckpoint();
            checkpointing = true;
            checkpointWanted = false;
            nextBase = lastPosition;
            bytesSinceNextBase = 0;
        }
        boolean finished =
                checkpointing && tables.writeCheckpoint(sink, Math.max(least, Math.min(2 * changes, MOST_SLICE_BYTES)));
        // The mark must name an entry that the checkpoint will leave.
        boolean mustFlush = finished || (checkpointing && nextBase == lastPosition);
        bytesSinceBase += sink.size();
        bytesSinceNextBase += sink.size();
        if (finished) {
            checkpointing = false;
            checkpointedAt = position;
            base = nextBase;
            bytesSinceBase = bytesSinceNextBase;
            trims.put(Log.STATE, base);
        }
        lastPosition = position;
        unflushedBytes += sink.size();
        if (disk != null && disk.isFlushDue(mustFlush || unflushedBytes > MOST_UNFLUSHED_BYTES)) {
            flush = flush(disk);
        }
        tables.requireSound();
        return new Entry(Log.STATE, position, 0, sink.toByteArray());
    }

    private Flush flush(DiskMaps maps) {
        unflushedBytes = 0;
        byte[] token = DiskMaps.newToken();
        Tables.writeToken(sink, token);
        ByteSink notes = new ByteSink();
        notes.writeVarLong(bytesSinceBase);
        tables.describe(notes);
        return maps.flush(lastPosition, token, notes.toByteArray());
    }
}
