package dev.weir.scripts;

import dev.weir.topology.Item;
import dev.weir.topology.Operator;
import dev.weir.topology.OperatorType;
import dev.weir.topology.Parameters;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import dev.weir.topology.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** One operator, stepped by hand. */
final class Rig implements Step, AutoCloseable {
    private static final List<OperatorType> TYPES = ServiceLoader.load(OperatorType.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    final List<String> sent = new ArrayList<>();
    final Map<String, String> timers = new TreeMap<>();
    final State state = State.inMemory();
    private final OperatorType type;
    private final Parameters parameters;
    Operator operator;

    Rig(String language, String code, Map<String, Object> settings) throws Exception {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("code", code);
        this.parameters = new Parameters("$", all);
        this.type = TYPES.stream()
                .filter(found -> found.name().equals(language))
                .findFirst()
                .orElseThrow();
        this.operator = type.create(node(), parameters);
        operator.init(this);
    }

    static Rig displ(String code) throws Exception {
        return new Rig("displ", code, Map.of());
    }

    static Rig js(String code) throws Exception {
        return new Rig("javascript", code, Map.of());
    }

    Rig feed(String json) throws Exception {
        return feed("in", json);
    }

    Rig feed(String input, String json) throws Exception {
        operator.work(this, input, Item.of(Instant.ofEpochMilli(7), Json.parseObject(json)));
        return this;
    }

    Rig restart() {
        operator.close();
        operator = type.create(node(), parameters);
        return this;
    }

    String shown() {
        return Json.write(operator.describe(state));
    }

    @Override
    public String node() {
        return "node";
    }

    @Override
    public List<String> inputs() {
        return List.of();
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(1000);
    }

    @Override
    public void send(String output, Item item) {
        sent.add(output + " " + item.json());
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public void after(String key, Duration delay) {
        timers.put(key, "after " + delay.toMillis());
    }

    @Override
    public void every(String key, Duration period) {
        timers.put(key, "every " + period.toMillis());
    }

    @Override
    public void cancel(String key) {
        timers.remove(key);
    }

    @Override
    public void close() {
        operator.close();
    }
}
