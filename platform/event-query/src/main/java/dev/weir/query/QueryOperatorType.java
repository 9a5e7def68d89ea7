package dev.weir.query;

import dev.weir.topology.Operator;
import dev.weir.topology.OperatorType;
import dev.weir.topology.Parameters;
import java.time.Duration;
import java.util.Map;

/** The operator {@code query} of topologies, which the platform finds by itself. */
public final class QueryOperatorType implements OperatorType {
    /** For {@link java.util.ServiceLoader}. */
    public QueryOperatorType() {}

    @Override
    public String name() {
        return "query";
    }

    @Override
    public String description() {
        return "Sends an item each time an event query fires. Its things are the inputs, and their services the items' fields.";
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of(
                "query", "The text of the query.",
                "clock", "\"engine\" (the default) for live items, or \"items\" to follow their times, as in a replay.",
                "patience", "How long an instant stays open for further items: 10ms unless set.");
    }

    @Override
    public Operator create(String node, Parameters parameters) {
        Syntax query;
        try {
            query = Parsing.parse(parameters.text("query"));
        } catch (QueryException mistake) {
            throw parameters.mistake("query", String.valueOf(mistake.getMessage()));
        }
        Duration patience =
                parameters.has("patience") ? parameters.duration("patience") : EventQueries.DEFAULT_PATIENCE;
        return new QueryNode(
                query,
                patience.toMillis(),
                parameters.choice("clock", "engine", "items").equals("items"));
    }
}
