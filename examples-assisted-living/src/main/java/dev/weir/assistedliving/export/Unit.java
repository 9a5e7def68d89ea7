package dev.weir.assistedliving.export;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Pattern;

/** A unit of glucose concentration. */
public enum Unit {
    MG_PER_DL("mg/dL", 1),
    MMOL_PER_L("mmol/L", 18);

    private static final Pattern MILLIGRAMS = Pattern.compile("(?i)mg[\\W_]*(per)?[\\W_]*dl");
    private static final Pattern MILLIMOLES = Pattern.compile("(?i)mmol");

    private final String symbol;
    private final int mgPerDl;

    Unit(String symbol, int mgPerDl) {
        this.symbol = symbol;
        this.mgPerDl = mgPerDl;
    }

    /** The unit that the name of a column mentions, if it mentions exactly one. */
    static Optional<Unit> namedIn(String name) {
        boolean milligrams = MILLIGRAMS.matcher(name).find();
        if (milligrams == MILLIMOLES.matcher(name).find()) {
            return Optional.empty();
        }
        return Optional.of(milligrams ? MG_PER_DL : MMOL_PER_L);
    }

    BigDecimal toMgPerDl(BigDecimal value) {
        return value.multiply(BigDecimal.valueOf(mgPerDl));
    }

    /** A level in this unit, rounded as a meter shows it. */
    public String show(int levelInMgPerDl) {
        int decimals = this == MG_PER_DL ? 0 : 1;
        return BigDecimal.valueOf(levelInMgPerDl)
                .divide(BigDecimal.valueOf(mgPerDl), decimals, RoundingMode.HALF_UP)
                .toPlainString();
    }

    @Override
    public String toString() {
        return symbol;
    }
}
