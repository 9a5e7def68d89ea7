package dev.weir.assistedliving.export;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the cell that holds a glucose level. */
final class Level {
    /** No level reaches the thousands, so a comma is always a decimal mark. */
    private static final Pattern NUMBER =
            Pattern.compile("\\+?(\\d{1,4}(?:[.,]\\d{0,30})?(?:e[-+]?0?[0-2])?)\\h*(mg/dl|mmol/l)?");

    /** What stands for a level off the sensor's scale, in mg/dL whatever the file's unit. */
    private static final Map<String, BigDecimal> OFF_SCALE =
            Map.of("low", BigDecimal.valueOf(39), "high", BigDecimal.valueOf(401));

    private Level() {}

    static boolean isOne(String cell) {
        return Arrays.stream(Unit.values())
                .anyMatch(unit -> inMgPerDl(cell, unit).isPresent());
    }

    static Optional<BigDecimal> inMgPerDl(String cell, Unit unit) {
        String text = cell.toLowerCase(Locale.ROOT);
        Matcher number = NUMBER.matcher(text);
        if (!number.matches()) {
            return Optional.ofNullable(OFF_SCALE.get(text));
        }
        if (number.group(2) != null && !number.group(2).equalsIgnoreCase(unit.toString())) {
            return Optional.empty();
        }
        BigDecimal value = new BigDecimal(number.group(1).replace(',', '.'));
        return value.signum() > 0 ? Optional.of(unit.toMgPerDl(value)) : Optional.empty();
    }
}
