package dev.weir.topology;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Follows a stream. It holds no thread and no items, so a slow reader costs nothing. No method blocks. */
public interface StreamReader extends AutoCloseable {
    /** As a position to read after: wherever the stream has come to. */
    long LIVE = -1;

    /**
     * The next entries, as soon as there is one. Ask again only when the future has completed, which it does on one of
     * the platform's threads: do not block there. It is empty once the reader or the platform is closed, and fails with
     * {@link TopologyException.Reason#GONE} if the position has passed the horizon. Cancelling it, or
     * timing it out, loses no entry.
     */
    CompletableFuture<List<Entry>> next(int limit);

    /** The position of the last entry given, or the one that it started after. */
    long position();

    @Override
    void close();
}
