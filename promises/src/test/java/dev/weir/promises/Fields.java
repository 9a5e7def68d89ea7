package dev.weir.promises;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.stream.Stream;

/** Spells the fields of JSON values, and of their schemas, as lines of a listing. */
final class Fields {
    private Fields() {}

    /** Such as {@code $[].item.*: number}. A name that begins with "my" is the caller's own, and becomes the star. */
    static Stream<String> of(String path, JsonNode value) {
        if (value.isArray()) {
            return value.isEmpty()
                    ? Stream.of(path + "[]")
                    : Stream.concat(Stream.of(path + "[]"), value.valueStream().flatMap(each -> of(path + "[]", each)));
        }
        if (value.isObject() && !value.isEmpty()) {
            return value.propertyStream()
                    .flatMap(field -> of(
                            path + "." + (field.getKey().startsWith("my") ? "*" : field.getKey()), field.getValue()));
        }
        return Stream.of(path + ": " + value.getNodeType().name().toLowerCase(Locale.ROOT));
    }

    /** The properties that a JSON Schema allows, with each word that they may have. */
    static Stream<String> allowedBy(String path, JsonNode schema) {
        Stream<String> words = schema.path("enum").valueStream().map(word -> path + " = " + word.asText());
        Stream<String> properties = schema.path("properties").propertyStream().flatMap(property -> {
            String inner = path + "." + property.getKey();
            return Stream.concat(Stream.of(inner), allowedBy(inner, property.getValue()));
        });
        Stream<String> parts =
                schema.path("$defs").propertyStream().flatMap(part -> allowedBy(part.getKey(), part.getValue()));
        return Stream.of(words, properties, parts).flatMap(lines -> lines);
    }
}
