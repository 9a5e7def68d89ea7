package dev.weir.topology.operators;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.Parameters;
import dev.weir.topology.Schema;
import dev.weir.topology.Step;
import dev.weir.topology.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes one field from a number, then renames fields, then sets some to constants. */
final class Mapping implements Operator {
    static final Map<String, String> PARAMETERS = Map.of(
            "field", "a number to compute with",
            "times", "its factor: 1 unless set",
            "plus", "what is then added: 0 unless set",
            "as", "the result's field: the same unless set",
            "rename", "an object of old names and new ones",
            "set", "an object of fields to set");

    private final String field;
    private final double times;
    private final double plus;
    private final String as;
    private final Map<String, String> renames = new HashMap<>();
    private final Map<String, @Nullable Object> constants;

    Mapping(Parameters given) {
        boolean computes = Stream.of("field", "times", "plus", "as").anyMatch(given::has);
        field = computes ? given.text("field") : "";
        times = given.number("times", 1);
        plus = given.number("plus", 0);
        as = given.text("as", field);
        Parameters rename = given.object("rename");
        rename.values().keySet().forEach(old -> renames.put(old, rename.text(old)));
        constants = given.object("set").values();
    }

    @Override
    public void work(Step step, String input, Item item) {
        Item computed = field.isEmpty() ? item : item.with(as, compute(item));
        if (renames.isEmpty() && constants.isEmpty()) {
            step.send(computed);
            return;
        }
        Map<String, @Nullable Object> fields = renamed(computed.fields());
        fields.putAll(constants);
        step.send(Item.of(item.time(), fields));
    }

    private @Nullable Object compute(Item item) {
        return Fields.isGap(item, field) ? null : Json.plain(item.number(field) * times + plus);
    }

    /** A renamed field replaces one that had its new name. */
    private <V extends @Nullable Object> Map<String, V> renamed(Map<String, V> fields) {
        Map<String, V> renamed = new LinkedHashMap<>();
        fields.forEach((name, value) -> {
            if (renames.containsKey(name) || !renamed.containsKey(name)) {
                renamed.put(renames.getOrDefault(name, name), value);
            }
        });
        return renamed;
    }

    @Override
    public boolean isStateless() {
        return true;
    }

    @Override
    public Schema expects(String input) {
        return field.isEmpty() ? Schema.ANY : Schema.of(field, Fields.NUMBER);
    }

    @Override
    public Schema output(Map<String, Schema> inputs) {
        Schema computed =
                field.isEmpty() ? Schema.common(inputs.values()) : Fields.commonWith(inputs, as, Fields.NUMBER);
        Map<String, Schema.Field> fields = renamed(computed.fields());
        if (!fields.isEmpty()) {
            constants.keySet().forEach(name -> fields.put(name, Fields.ANY));
        }
        return new Schema(fields);
    }
}
