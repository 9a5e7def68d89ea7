package dev.weir.gateway.devices;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.gateway.streams.Payloads;
import dev.weir.topology.Item;
import dev.weir.topology.Parameters;
import dev.weir.topology.Publication;
import dev.weir.topology.TopologyException;
import dev.weir.topology.json.Json;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a message into items, by the first rule that matches its topic. */
final class Normaliser {
    private static final String RULES = "rules\n";
    private static final int MAX_RULES = 1_000;
    private static final int MAX_RULES_CHARS = 500_000;

    private final Records records;
    private final Tables tables;
    private volatile List<Rule> rules = List.of();
    private volatile Object declared = List.of();

    Normaliser(Records records, Tables tables) {
        this.records = records;
        this.tables = tables;
        records.load(RULES).values().forEach(stored -> adopt(new Parameters("$", Json.parseObject(stored))));
    }

    /** Replaces the rules, and puts the rows that come with them. A refusal changes nothing. */
    synchronized void configure(String text) {
        Parameters json = new Parameters("$", Json.parseObject(Spelling.text(text.getBytes(UTF_8))))
                .only(List.of("description", "rules", "tables"));
        String stored = Json.write(Map.of("rules", json.value("rules")));
        if (read(json).size() > MAX_RULES || stored.length() > MAX_RULES_CHARS) {
            throw json.mistake("rules", "there are at most 1,000, in 500,000 characters.");
        }
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        Parameters given = json.object("tables");
        for (String name : given.values().keySet()) {
            Parameters table = given.object(name);
            rows.put(
                    name,
                    table.values().keySet().stream()
                            .collect(Collectors.toMap(
                                    key -> key,
                                    key -> Json.write(table.object(key).values()))));
        }
        tables.put(rows);
        adopt(json);
        records.put(RULES, stored);
    }

    Object declared() {
        return declared;
    }

    Optional<Rule> rule(String topic) {
        return rules.stream().filter(rule -> rule.topic().matches(topic)).findFirst();
    }

    /**
     * Gives all of a message's items.
     *
     * @throws RuntimeException whose message says why it cannot be read
     */
    Publication normalise(Arrival arrival) {
        String topic = arrival.topic();
        if (!Topic.parse(topic).isExact() || topic.startsWith("$")) {
            throw new TopologyException("A topic to publish to has no + or #, and does not begin with $.");
        }
        Rule rule = rule(topic).orElse(Rule.NONE);
        List<Item> items = items(arrival, rule);
        if (items.isEmpty()) {
            throw new TopologyException("It holds no item.");
        }
        if (!rule.levels().isEmpty() || !rule.lookups().isEmpty()) {
            List<String> levels = Topic.levelsOf(topic);
            items = items.stream().map(item -> enriched(item, rule, levels)).toList();
        }
        return Publication.of(
                rule.into().isEmpty() ? topic : rule.into(),
                Payloads.checked(items, arrival.timeField().isEmpty() ? rule.time() : arrival.timeField()));
    }

    private void adopt(Parameters json) {
        rules = read(json);
        declared = json.value("rules");
    }

    private static List<Rule> read(Parameters json) {
        return json.objects("rules").stream().map(Rule::read).toList();
    }

    private static List<Item> items(Arrival arrival, Rule rule) {
        String text = Spelling.text(arrival.payload());
        if (text.isEmpty()) {
            throw new TopologyException("It is empty.");
        }
        if (!Unread.isText(arrival.payload())) {
            throw new TopologyException("It is not text in UTF-8.");
        }
        Spelling told = rule.spelling() == Spelling.AUTO ? Spelling.ofType(arrival.mediaType()) : rule.spelling();
        Spelling seen = Spelling.ofText(text);
        boolean isBareJson = told == Spelling.JSON && seen == Spelling.NUMBER;
        Instant now = Instant.now();
        return switch (told == Spelling.AUTO || isBareJson ? seen : told) {
            case AUTO, JSON -> {
                List<Item> items = Payloads.json(arrival.payload());
                boolean isPack = rule.spelling() == Spelling.AUTO && text.startsWith("[") && Senml.isPack(items);
                yield isPack ? Senml.resolve(items, rule.field(), now) : items;
            }
            case SENML -> Senml.resolve(Payloads.json(arrival.payload()), rule.field(), now);
            case FORM -> List.of(Item.of(now, form(text)));
            case CSV -> Lines.read(text, rule.columns(), rule.field(), now);
            case NUMBER ->
                told == Spelling.AUTO && !rule.columns().isEmpty()
                        ? Lines.read(text, rule.columns(), rule.field(), now)
                        : List.of(Item.of(now, Map.of(rule.field(), Cells.bare(text.replace(',', '.')))));
            case TEXT -> List.of(Item.of(now, Map.of(rule.field(), text)));
        };
    }

    private static Map<String, @Nullable Object> form(String text) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String pair : text.split("&", 0)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new TopologyException("Form field " + (fields.size() + 1) + " is not name=value.");
            }
            String name = decoded(pair.substring(0, equals));
            if (fields.containsKey(name)) {
                throw new TopologyException("The form has the field \"" + name + "\" twice.");
            }
            fields.put(name, Cells.typed(decoded(pair.substring(equals + 1)), false));
        }
        return fields;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw new TopologyException("A % in the form is not followed by two hexadecimal digits; write %25.");
        }
    }

    /** The topic and the tables are the operator's word, and so win over a field of the device's. */
    private Item enriched(Item item, Rule rule, List<String> levels) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(item.fields());
        rule.levels().forEach((index, name) -> fields.put(name, levels.get(index)));
        for (Rule.Lookup lookup : rule.lookups()) {
            Object key = fields.get(lookup.by());
            Optional<Map<String, @Nullable Object>> row =
                    key == null ? Optional.empty() : tables.row(lookup.table(), Tables.key(key));
            if (row.isEmpty() && lookup.isRequired()) {
                throw new TopologyException("The table \"" + lookup.table() + "\" has no row whose key is its \""
                        + lookup.by() + "\" (" + Json.write(key) + ").");
            }
            row.ifPresent(fields::putAll);
        }
        return Item.of(item.time(), fields);
    }
}
