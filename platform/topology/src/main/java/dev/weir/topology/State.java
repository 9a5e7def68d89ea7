package dev.weir.topology;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's durable rows: JSON values, as an {@link Item} has them, under text keys. A write costs as much as its one value, so spread what is
 * large over many keys. A key has at most 4,096 characters, and a value 4 MiB.
 */
public interface State {
    /** The value, which is unmodifiable, or null if there is none. */
    @Nullable
    Object get(String key);

    /** Stores a copy of the value. Null removes the row. */
    void put(String key, @Nullable Object value);

    default void remove(String key) {
        put(key, null);
    }

    /** A whole number, or 0 if there is no such row. */
    default long count(String key) {
        return get(key) instanceof Number number ? number.longValue() : 0;
    }

    /** The first rows whose keys start with a prefix, in the order of their keys. */
    Map<String, @Nullable Object> range(String prefix, int limit);

    /** The last rows whose keys start with a prefix, the last first. */
    Map<String, @Nullable Object> rangeBackward(String prefix, int limit);

    /** A key's part that sorts as the number does. */
    static String sortable(long number) {
        String digits = Long.toHexString(number ^ Long.MIN_VALUE);
        return "0".repeat(16 - digits.length()) + digits;
    }

    /** Rows in memory alone, for testing an operator. */
    static State inMemory() {
        return new MemoryState();
    }
}
