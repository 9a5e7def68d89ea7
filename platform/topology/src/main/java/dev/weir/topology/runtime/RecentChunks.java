package dev.weir.topology.runtime;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The chunks that were written or read last, so that live readers never go to the store. */
final class RecentChunks {
    private static final long MAX_WEIGHT = 16 << 20;

    private final Map<String, NavigableMap<Long, Logged>> byStream = new HashMap<>();
    private final Deque<Chunk> byAge = new ArrayDeque<>();
    private long weight;

    synchronized void add(Logged logged) {
        Chunk chunk = logged.chunk();
        if (byStream.computeIfAbsent(chunk.stream(), stream -> new TreeMap<>()).putIfAbsent(chunk.first(), logged)
                != null) {
            return;
        }
        byAge.add(chunk);
        weight += chunk.weight();
        while (weight > MAX_WEIGHT && byAge.size() > 1) {
            Chunk oldest = byAge.remove();
            weight -= oldest.weight();
            byStream.computeIfPresent(oldest.stream(), (stream, chunks) -> {
                chunks.remove(oldest.first());
                return chunks.isEmpty() ? null : chunks;
            });
        }
    }

    synchronized @Nullable Logged holding(String stream, long position) {
        NavigableMap<Long, Logged> chunks = byStream.get(stream);
        Map.Entry<Long, Logged> before = chunks == null ? null : chunks.floorEntry(position);
        return before == null || before.getValue().chunk().last() < position ? null : before.getValue();
    }
}
