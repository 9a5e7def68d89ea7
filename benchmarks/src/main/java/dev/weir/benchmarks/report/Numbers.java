package dev.weir.benchmarks.report;

import dev.weir.benchmarks.harness.Spread;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Figures for reading. */
final class Numbers {
    private static final MathContext DIGITS = new MathContext(3);

    private Numbers() {}

    /** Three significant digits, which is more than the rounds agree on. */
    static String text(double value) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    static String range(Spread spread) {
        return text(spread.least()) + " to " + text(spread.most());
    }
}
