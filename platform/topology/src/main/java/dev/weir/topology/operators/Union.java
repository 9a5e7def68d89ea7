package dev.weir.topology.operators;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.Schema;
import dev.weir.topology.Step;
import java.util.Map;

/** Passes on the items of all its inputs. */
final class Union implements Operator {
    @Override
    public void work(Step step, String input, Item item) {
        step.send(item);
    }

    @Override
    public boolean isStateless() {
        return true;
    }

    @Override
    public Schema output(Map<String, Schema> inputs) {
        return Schema.common(inputs.values());
    }
}
