package dev.weir.gateway.streams;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.weir.topology.TopologyException;
import dev.weir.topology.json.Json;
import java.io.IOException;
import java.util.Objects;

/** Reads objects that stand one after another, or in arrays. */
final class JsonItems {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private JsonItems() {}

    static void read(byte[] payload, Items items) {
        try (JsonParser parser = FACTORY.createParser(payload)) {
            readAll(parser, items);
        } catch (IOException undecodable) {
            throw new TopologyException("The body is not text in UTF-8.");
        }
    }

    private static void readAll(JsonParser parser, Items items) throws IOException {
        int itemLine = 0;
        try {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int line = parser.currentTokenLocation().getLineNr();
                if (token == JsonToken.START_OBJECT) {
                    itemLine = line;
                    items.add(line, Json.readObject(parser));
                    itemLine = 0;
                } else if (token != JsonToken.END_ARRAY && !isOutermostArray(parser)) {
                    throw Items.mistake(line, "an item must be a JSON object, such as {\"value\": 1}.");
                }
            }
        } catch (JsonProcessingException malformed) {
            JsonLocation place = Objects.requireNonNullElse(malformed.getLocation(), parser.currentLocation());
            String problem =
                    malformed.getOriginalMessage().replaceAll(" \\((start marker|for \\w+ starting) at \\[.*", "");
            // An item that is cut short is noticed only on a later line.
            boolean isLater = itemLine != 0 && itemLine != place.getLineNr();
            throw Items.mistake(
                    isLater ? itemLine : place.getLineNr(),
                    problem + ", at " + (isLater ? "line " + place.getLineNr() + ", " : "") + "column "
                            + Math.max(1, place.getColumnNr()) + ".");
        }
    }

    private static boolean isOutermostArray(JsonParser parser) {
        return parser.currentToken() == JsonToken.START_ARRAY
                && parser.getParsingContext().getNestingDepth() == 1;
    }
}
