package dev.weir.promises;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** One method of one route, as the server describes it in OpenAPI. */
record Operation(String path, String method, JsonNode description) {
    /** All but the console's own, which change with its pages. */
    static List<Operation> promisedIn(JsonNode openApi) {
        return openApi.get("paths")
                .propertyStream()
                .filter(path ->
                        !path.getKey().startsWith("/console/") && !path.getKey().endsWith(".js"))
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> new Operation(
                                path.getKey(), method.getKey().toUpperCase(Locale.ROOT), method.getValue())))
                .toList();
    }

    boolean serves(String requestMethod, String requestPath) {
        return method.equals(requestMethod) && requestPath.matches(path.replaceAll("\\{\\w+}", ".+"));
    }

    /** A service that takes GET and POST alike answers both in one way. */
    boolean isSameService(Operation other) {
        return path.equals(other.path) && description.get("summary").equals(other.description.get("summary"));
    }

    List<String> answerTypes() {
        return description
                .at("/responses/200/content")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Its scope and its parameters, with their types. */
    Stream<String> lines() {
        Stream<String> inQuery = description
                .path("parameters")
                .valueStream()
                .map(parameter -> takes(parameter.get("name").asText(), parameter.get("schema")));
        Stream<String> inForm = description.path("requestBody").findValues("properties").stream()
                .flatMap(JsonNode::propertyStream)
                .map(field -> takes(field.getKey(), field.getValue()));
        String scope = this + " needs " + description.get("x-scope").asText();
        return Stream.concat(Stream.of(scope), Stream.concat(inQuery, inForm));
    }

    private String takes(String name, JsonNode schema) {
        return this + " takes " + name + ": " + schema.get("type").asText();
    }

    @Override
    public String toString() {
        return path + " " + method;
    }
}
