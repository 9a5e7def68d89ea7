package dev.weir.gateway.devices;

import dev.weir.topology.Parameters;
import dev.weir.topology.TopologyException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What is done with the messages of some topics. A text that is empty was not given.
 *
 * @param levels the fields that take a level of the topic, by the level's index
 * @param field the name of a value that comes without one
 * @param into the stream, if it is not the topic
 */
record Rule(
        Topic topic,
        Map<Integer, String> levels,
        Spelling spelling,
        List<String> columns,
        String field,
        String time,
        String into,
        List<Lookup> lookups) {
    /** Adds the fields of the row whose key is the item's field {@code by}. */
    record Lookup(String table, String by, boolean isRequired) {}

    private static final String VALUE = "value";
    private static final Pattern NAMED_LEVEL = Pattern.compile("\\{(.+)}");

    static final Rule NONE = new Rule(Topic.parse("#"), Map.of(), Spelling.AUTO, List.of(), VALUE, "", "", List.of());

    static Rule read(Parameters json) {
        json.only(List.of("topic", "format", "columns", "field", "time", "into", "enrich"));
        List<String> filter = new ArrayList<>();
        Map<Integer, String> levels = new LinkedHashMap<>();
        for (String level : Topic.levelsOf(json.text("topic"))) {
            Matcher named = NAMED_LEVEL.matcher(level);
            if (named.matches()) {
                levels.put(filter.size(), named.group(1));
            }
            filter.add(named.matches() ? "+" : level);
        }
        List<String> columns = json.texts("columns");
        if (columns.contains("") || Set.copyOf(columns).size() < columns.size()) {
            throw json.mistake("columns", "each needs a name of its own.");
        }
        String into = json.text("into", "");
        if (json.has("into") && (!topic(json, "into", into).isExact() || into.startsWith("$"))) {
            throw json.mistake("into", "expected one stream, whose name does not begin with $.");
        }
        String format = json.choice("format", "auto", "json", "senml", "form", "csv", "number", "text");
        return new Rule(
                topic(json, "topic", String.join("/", filter)),
                levels,
                Spelling.valueOf(format.toUpperCase(Locale.ROOT)),
                columns,
                json.text("field", VALUE),
                json.text("time", ""),
                into,
                json.objects("enrich").stream().map(Rule::lookup).toList());
    }

    private static Lookup lookup(Parameters json) {
        json.only(List.of("table", "by", "required"));
        return new Lookup(json.text("table"), json.text("by"), json.flag("required"));
    }

    private static Topic topic(Parameters json, String setting, String text) {
        try {
            return Topic.parse(text);
        } catch (TopologyException malformed) {
            throw json.mistake(setting, String.valueOf(malformed.getMessage()));
        }
    }
}
