package dev.weir.topology;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is known of a stream's items. They may have further fields, but a node that expects one cannot be bound. */
public record Schema(Map<String, Field> fields) {
    /** Nothing is known, or nothing is required. */
    public static final Schema ANY = new Schema(Map.of());

    private static final String OR = " or ";
    private static final String NO_UNIT = "no unit";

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

        private Field or(Field other) {
            boolean numbers = Stream.of(type, other.type).allMatch(kind -> kind == Kind.INTEGER || kind == Kind.NUMBER);
            return new Field(
                    type == other.type ? type : numbers ? Kind.NUMBER : Kind.ANY,
                    either(concept, other.concept),
                    either(
                            unit.isEmpty() && !other.unit.isEmpty() ? NO_UNIT : unit,
                            other.unit.isEmpty() && !unit.isEmpty() ? NO_UNIT : other.unit));
        }

        private static String either(String one, String other) {
            return Stream.of(one, other)
                    .flatMap(words -> Stream.of(words.split(OR)))
                    .filter(word -> !word.isEmpty())
                    .distinct()
                    .collect(Collectors.joining(OR));
        }
    }

    public Schema {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    public static Schema of(String name, Field field) {
        return new Schema(Map.of(name, field));
    }

    /**
     * What is known of a mix of several streams' items: nothing, if nothing is known of one. Where they differ in a field's
     * unit or concept it has all, as in "°C or °F", which fits no node that expects one.
     */
    public static Schema common(Collection<Schema> schemas) {
        if (schemas.contains(ANY)) {
            return ANY;
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        schemas.forEach(schema -> schema.fields.forEach((name, field) -> fields.merge(name, field, Field::or)));
        return new Schema(fields);
    }

    /** A copy with one field added or replaced. */
    public Schema with(String name, Field field) {
        Map<String, Field> changed = new LinkedHashMap<>(fields);
        changed.put(name, field);
        return new Schema(changed);
    }
}
