package dev.weir.topology.operators;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.Parameters;
import dev.weir.topology.Schema;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drops an item whose values are among the last so many that it passed. With a size of 1, it passes changes. */
final class Distinct implements Operator {
    static final Map<String, String> PARAMETERS = Map.of(
            "fields", "the fields to compare: all unless set",
            "size", "how many different values it remembers: 100,000 unless set");

    private static final int DEFAULT_SIZE = 100_000;
    private static final int MAX_SIZE = 10_000_000;

    private final List<String> fields;
    private final int size;

    Distinct(Parameters given) {
        fields = given.texts("fields");
        size = given.integer("size", 1, MAX_SIZE, DEFAULT_SIZE);
    }

    @Override
    public void work(Step step, String input, Item item) {
        Object compared = fields.isEmpty()
                ? item.fields()
                : fields.stream().map(field -> Fields.required(item, field)).toList();
        String seen = "seen/" + Base64.getEncoder().encodeToString(Fields.digest(compared));
        State state = step.state();
        if (state.get(seen) != null) {
            return;
        }
        long passed = state.count("passed");
        String slot = "slot/" + passed % size;
        if (state.get(slot) instanceof String oldest) {
            state.remove(oldest);
        }
        state.put(slot, seen);
        state.put(seen, 1L);
        state.put("passed", passed + 1);
        step.send(item);
    }

    @Override
    public Schema expects(String input) {
        return Fields.present(fields);
    }

    @Override
    public Schema output(Map<String, Schema> inputs) {
        return Schema.common(inputs.values());
    }

    @Override
    public Map<String, @Nullable Object> describe(State state) {
        return state.range("passed", 1);
    }
}
