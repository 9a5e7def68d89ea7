package dev.weir.cli;

import java.text.NumberFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Refuses a number that its flag cannot take. A flag that was not given passes. */
final class Ranges {
    private static final int MAX_PORT = 65_535;

    private Ranges() {}

    static void check(CommandSpec spec, String flag, @Nullable Number value, double least, double most) {
        if (value != null && !(value.doubleValue() >= least && value.doubleValue() <= most)) {
            NumberFormat bounds = NumberFormat.getInstance(Locale.ROOT);
            String range = Double.isInfinite(most)
                    ? "at least " + bounds.format(least)
                    : "from " + bounds.format(least) + " to " + bounds.format(most);
            throw new ParameterException(spec.commandLine(), flag + " must be " + range + ", not " + value);
        }
    }

    static void checkAtLeast(CommandSpec spec, String flag, @Nullable Number value, double least) {
        check(spec, flag, value, least, Double.POSITIVE_INFINITY);
    }

    static void checkPort(CommandSpec spec, String flag, @Nullable Integer port) {
        check(spec, flag, port, 0, MAX_PORT);
    }
}
