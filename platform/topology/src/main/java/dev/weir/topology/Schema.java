package dev.weir.topology;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What is known of a stream's items. They may have further fields, but a node that expects one cannot be bound. */
public record Schema(Map<String, Field> fields) {
    /** Nothing is known, or nothing is required. */
    public static final Schema ANY = new Schema(Map.of());

    /** The JSON types that a field can have. An integer is also a number. */
    public enum Kind {
        ANY,
        BOOLEAN,
        INTEGER,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT
    }

    /**
     * One field.
     *
     * @param concept what it measures, such as "temperature", or empty
     * @param unit such as "°C", or empty
     */
    public record Field(Kind type, String concept, String unit) {
        public static Field of(Kind type) {
            return new Field(type, "", "");
        }
    }

    public Schema {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    public static Schema of(String name, Field field) {
        return new Schema(Map.of(name, field));
    }

    /** A copy with one field added or replaced. */
    public Schema with(String name, Field field) {
        Map<String, Field> changed = new LinkedHashMap<>(fields);
        changed.put(name, field);
        return new Schema(changed);
    }

    /** As a topology spells it: {@code {"t": {"type": "number", "concept": "temperature", "unit": "°C"}}}. */
    public Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        fields.forEach((name, field) -> {
            Map<String, String> described = new LinkedHashMap<>();
            described.put("type", field.type().name().toLowerCase(Locale.ROOT));
            described.put("concept", field.concept());
            described.put("unit", field.unit());
            described.values().removeIf(String::isEmpty);
            json.put(name, described);
        });
        return json;
    }
}
