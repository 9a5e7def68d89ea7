package dev.weir.topology.json;

import dev.weir.topology.Item;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one kind of item. Its text is made or parsed only when somebody asks, once. */
public final class JsonItem implements Item {
    private static final int MAX_SHOWN = 40;

    private final long millis;
    private volatile @Nullable Map<String, @Nullable Object> fields;
    private volatile @Nullable String json;

    private JsonItem(long millis, @Nullable Map<String, @Nullable Object> fields, @Nullable String json) {
        this.millis = millis;
        this.fields = fields;
        this.json = json;
    }

    @SuppressWarnings("unchecked") // The copy of a map is a map.
    public static Item of(Instant time, Map<String, ? extends @Nullable Object> fields) {
        return new JsonItem(time.toEpochMilli(), (Map<String, @Nullable Object>) Json.copyOf(fields), null);
    }

    /** Takes back what {@link #json} gave. The text is trusted, and not read until a field is wanted. */
    public static Item stored(long millis, String json) {
        return new JsonItem(millis, null, json);
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(millis);
    }

    @Override
    public long millis() {
        return millis;
    }

    @Override
    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> known = fields;
        if (known == null) {
            known = Json.parseObject(Objects.requireNonNull(json));
            fields = known;
        }
        return known;
    }

    @Override
    public @Nullable Object get(String field) {
        return fields().get(field);
    }

    @Override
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

    @Override
    public Item with(String field, @Nullable Object value) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(fields());
        changed.put(Json.name(field), Json.copyOf(value));
        return new JsonItem(millis, Collections.unmodifiableMap(changed), null);
    }

    @Override
    public Item at(Instant time) {
        return new JsonItem(time.toEpochMilli(), fields, json);
    }

    @Override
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
        return other instanceof JsonItem item && millis == item.millis && fields().equals(item.fields());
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
