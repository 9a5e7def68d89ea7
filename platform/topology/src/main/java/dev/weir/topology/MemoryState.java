package dev.weir.topology;

import dev.weir.topology.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** State that is kept nowhere. */
final class MemoryState implements State {
    private final NavigableMap<String, Object> rows = new TreeMap<>();

    @Override
    public @Nullable Object get(String key) {
        return rows.get(key);
    }

    @Override
    public void put(String key, @Nullable Object value) {
        rows.compute(key, (same, old) -> Json.copyOf(value));
    }

    @Override
    public Map<String, @Nullable Object> range(String prefix, int limit) {
        return first(under(prefix), limit);
    }

    @Override
    public Map<String, @Nullable Object> rangeBackward(String prefix, int limit) {
        return first(under(prefix).descendingMap(), limit);
    }

    private NavigableMap<String, Object> under(String prefix) {
        return rows.subMap(prefix, true, prefix + Character.MAX_VALUE, true);
    }

    private static Map<String, @Nullable Object> first(Map<String, Object> rows, int limit) {
        Map<String, @Nullable Object> first = new LinkedHashMap<>();
        rows.entrySet().stream().limit(limit).forEach(row -> first.put(row.getKey(), row.getValue()));
        return first;
    }
}
