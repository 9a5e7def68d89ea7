package dev.weir.gateway;

import dev.weir.topology.Operator;
import dev.weir.topology.OperatorType;
import dev.weir.topology.Parameters;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Passes each item on with a running count, so that a lost or repeated item or a lost state shows in the output. */
final class Tally implements OperatorType {
    /** Its output for the items from 1 to a last. */
    static List<Object> through(long last) {
        return LongStream.rangeClosed(1, last)
                .<Object>mapToObj(n -> Map.of("n", n, "seen", n))
                .toList();
    }

    @Override
    public String name() {
        return "tally";
    }

    @Override
    public String description() {
        return "Numbers its items.";
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of("by", "What each item adds.");
    }

    @Override
    public Operator create(String node, Parameters parameters) {
        int by = parameters.integer("by", 1, 100, 1);
        return (step, input, item) -> {
            long seen = step.state().count("seen") + by;
            step.state().put("seen", seen);
            step.send(item.with("seen", seen));
        };
    }
}
