package dev.weir.scripts.js;

import dev.weir.scripts.Scripts;
import dev.weir.topology.Operator;
import dev.weir.topology.Parameters;
import dev.weir.topology.server.ScriptLanguage;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The operator {@code javascript}. Nothing of GraalJS is loaded until one is made. */
public final class JavaScript implements ScriptLanguage {
    private static final String TIME_LIMIT = "timeLimit";
    private static final String STATELESS = "stateless";
    private static final String KEEP = "keep";
    private static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(1);
    private static final Duration MAX_TIME_LIMIT = Duration.ofMinutes(10);
    private static final int DEFAULT_KEEP = 10_000;
    private static final int MAX_KEEP = 1_000_000;

    /** A guess that errs toward state. A script that is taken for stateless and reaches for state fails. */
    private static final Pattern STATEFUL =
            Pattern.compile("\\b(state|db_store|db_get|setInterval|setTimeout|onFinish)\\b");

    @Override
    public String name() {
        return "javascript";
    }

    @Override
    public String description() {
        return "Runs a JavaScript operator, with durable state and timers.";
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of(
                Scripts.CODE,
                "the script",
                TIME_LIMIT,
                "the most processor time for loading it, or for one callback (1s)",
                STATELESS,
                "whether it uses neither state nor timers (true if its text names none)",
                KEEP,
                "how many values k.db_store keeps for each id (10,000)");
    }

    @Override
    public String suffix() {
        return ".js";
    }

    @Override
    public Optional<String> browserShim() {
        return Optional.of(Resources.text(Resources.SHIM));
    }

    @Override
    public Operator create(String node, Parameters parameters) {
        Duration limit = parameters.duration(TIME_LIMIT, DEFAULT_TIME_LIMIT);
        if (limit.compareTo(MAX_TIME_LIMIT) > 0) {
            throw parameters.mistake(TIME_LIMIT, "it is at most 10 minutes.");
        }
        int keep = parameters.integer(KEEP, 1, MAX_KEEP, DEFAULT_KEEP);
        return Scripts.compile(parameters, code -> {
            boolean isStateless = parameters.has(STATELESS)
                    ? parameters.flag(STATELESS)
                    : !STATEFUL.matcher(code).find();
            return new JsOperator(new JsScript(code, limit, isStateless, keep));
        });
    }
}
