package dev.weir.topology;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What flows along a stream: a time, and a JSON object whose values are as {@link Json} describes. It is immutable. Nodes
 * of one unit hand each other the same object, and its text is made or parsed only when somebody asks, once.
 */
public final class Item {
    private static final int MAX_SHOWN = 40;

    private final long millis;
    private volatile @Nullable Map<String, @Nullable Object> fields;
    private volatile @Nullable String json;

    private Item(long millis, @Nullable Map<String, @Nullable Object> fields, @Nullable String json) {
        this.millis = millis;
        this.fields = fields;
        this.json = json;
    }

    /**
     * An item with a copy of these fields. The time is kept to the millisecond.
     *
     * @throws IllegalArgumentException if a value is not JSON
     */
    @SuppressWarnings("unchecked") // The copy of a map is a map.
    public static Item of(Instant time, Map<String, ? extends @Nullable Object> fields) {
        return new Item(time.toEpochMilli(), (Map<String, @Nullable Object>) Json.copyOf(fields), null);
    }

    /** Takes back what {@link #json} gave. The text is trusted, and not read until a field is wanted. */
    public static Item stored(long millis, String json) {
        return new Item(millis, null, json);
    }

    public Instant time() {
        return Instant.ofEpochMilli(millis);
    }

    /** Its time, in milliseconds since 1970. */
    public long millis() {
        return millis;
    }

    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> known = fields;
        if (known == null) {
            known = Json.parseObject(Objects.requireNonNull(json));
            fields = known;
        }
        return known;
    }

    /** A field, or null if there is none. */
    public @Nullable Object get(String field) {
        return fields().get(field);
    }

    /**
     * A field that must be a number.
     *
     * @throws IllegalArgumentException if it is not
     */
    public double number(String field) {
        if (get(field) instanceof Number number) {
            return number.doubleValue();
        }
        throw new IllegalArgumentException(
                fields().containsKey(field)
                        ? "The field \"" + field + "\" is not a number, but " + shown(get(field)) + "."
                        : "The item has no field \"" + field + "\" (found: " + String.join(", ", fields().keySet())
                                + ").");
    }

    private static String shown(@Nullable Object value) {
        String text = Json.write(value);
        return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
    }

    /** A copy with one field added or replaced. */
    public Item with(String field, @Nullable Object value) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(fields());
        changed.put(field, Json.copyOf(value));
        return new Item(millis, Collections.unmodifiableMap(changed), null);
    }

    /** A copy with another time. */
    public Item at(Instant time) {
        return new Item(time.toEpochMilli(), fields, json);
    }

    /** Its fields as a JSON object, on one line. */
    public String json() {
        String known = json;
        if (known == null) {
            known = Json.write(fields);
            json = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Item item && millis == item.millis && fields().equals(item.fields());
    }

    @Override
    public int hashCode() {
        return Long.hashCode(millis) * 31 + fields().hashCode();
    }

    @Override
    public String toString() {
        return time() + " " + json();
    }
}
