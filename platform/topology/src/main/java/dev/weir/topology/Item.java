package dev.weir.topology;

import dev.weir.topology.json.JsonItem;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What flows along a stream: a time, and a JSON object. It is immutable, and equal to any item of the same time and
 * fields.
 *
 * <p>A JSON value is null, a {@code Boolean}, a {@code Long}, a finite {@code Double}, a {@code String}, or an
 * unmodifiable list or map of these. Maps keep their order. Any other {@code Number} or {@code Collection} that is given
 * is copied to one of these.
 */
public sealed interface Item permits JsonItem {
    /**
     * An item with a copy of these fields. The time is kept to the millisecond.
     *
     * @throws IllegalArgumentException if a value is not JSON
     */
    static Item of(Instant time, Map<String, ? extends @Nullable Object> fields) {
        return JsonItem.of(time, fields);
    }

    Instant time();

    /** Its time, in milliseconds since 1970. */
    long millis();

    Map<String, @Nullable Object> fields();

    /** A field, or null if there is none. */
    @Nullable
    Object get(String field);

    /**
     * A field that must be a number.
     *
     * @throws IllegalArgumentException if it is not
     */
    double number(String field);

    /** A copy with one field added or replaced. */
    Item with(String field, @Nullable Object value);

    /** A copy with another time. */
    Item at(Instant time);

    /** Its fields as a JSON object, on one line. */
    String json();
}
