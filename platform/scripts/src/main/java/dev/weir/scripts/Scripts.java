package dev.weir.scripts;

import dev.weir.topology.Operator;
import dev.weir.topology.Parameters;
import java.util.function.Function;

/** The limits of both languages, and the way from a node's parameters to its operator. */
public final class Scripts {
    public static final String CODE = "code";
    public static final int MAX_CHARS = 1_000_000;

    /** The most items that one run sends. */
    public static final int MAX_SENT = 10_000;

    private Scripts() {}

    /** Compiles the parameter {@code code}. A fault in it refuses the deployment. */
    public static Operator compile(Parameters parameters, Function<String, Operator> compiler) {
        String code = parameters.text(CODE);
        if (code.length() > MAX_CHARS) {
            throw parameters.mistake(CODE, "a script has at most 1,000,000 characters.");
        }
        try {
            return compiler.apply(code);
        } catch (ScriptFault fault) {
            throw parameters.mistake(CODE, String.valueOf(fault.getMessage()));
        }
    }
}
