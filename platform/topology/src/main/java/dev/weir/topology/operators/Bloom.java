package dev.weir.topology.operators;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.Parameters;
import dev.weir.topology.Schema;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A Bloom filter with a row for each 64 bits that has one set, so an item writes only the words that it changes. */
final class Bloom implements Operator {
    static final Map<String, String> PARAMETERS = Map.of(
            "field", "the value to look for: the whole item unless set",
            "capacity", "how many values it is made for: 100,000 unless set",
            "error", "its share of false positives at that many: 0.01 unless set");

    /** Items on this input are looked up and not added. */
    private static final String QUERY = "query";

    private static final String SEEN = "seen";
    private static final int DEFAULT_CAPACITY = 100_000;
    private static final int MAX_CAPACITY = 100_000_000;
    private static final double LEAST_ERROR = 1e-9;

    private final String field;
    private final long bits;
    private final long hashes;

    Bloom(Parameters given) {
        field = given.text("field", "");
        int capacity = given.integer("capacity", 1, MAX_CAPACITY, DEFAULT_CAPACITY);
        double error = given.number("error", 0.01);
        if (error < LEAST_ERROR || error > 0.5) {
            throw given.mistake("error", "expected a number from 0.000000001 to 0.5.");
        }
        double bitsEach = -Math.log(error) / (Math.log(2) * Math.log(2));
        bits = (long) Math.ceil(capacity * bitsEach);
        hashes = Math.round(bitsEach * Math.log(2));
    }

    @Override
    public void work(Step step, String input, Item item) {
        ByteBuffer hash =
                ByteBuffer.wrap(Fields.digest(field.isEmpty() ? item.fields() : Fields.required(item, field)));
        long first = hash.getLong();
        long stride = hash.getLong();
        State state = step.state();
        boolean adds = !input.equals(QUERY);
        boolean seen = true;
        for (int i = 0; i < hashes; i++) {
            long bit = Math.floorMod(first + i * stride, bits);
            String row = "bits/" + bit / Long.SIZE;
            long word = state.count(row);
            long set = word | 1L << bit % Long.SIZE;
            seen &= set == word;
            if (adds && set != word) {
                state.put(row, set);
            }
        }
        if (adds && !seen) {
            state.put("added", state.count("added") + 1);
        }
        step.send(item.with(SEEN, seen));
    }

    @Override
    public Schema expects(String input) {
        return field.isEmpty() ? Schema.ANY : Schema.of(field, Fields.ANY);
    }

    @Override
    public Schema output(Map<String, Schema> inputs) {
        return Fields.commonWith(inputs, SEEN, Fields.BOOLEAN);
    }

    @Override
    public Map<String, @Nullable Object> describe(State state) {
        return new TreeMap<>(Map.of("added", state.count("added"), "bits", bits, "hashes", hashes));
    }
}
