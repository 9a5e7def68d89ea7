package dev.weir.assistedliving;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * One value from a patient's sensor.
 *
 * @param mgPerDl a decimal, so that a value at a threshold is never rounded across it
 */
public record Reading(String patient, Instant time, BigDecimal mgPerDl) {
    static final int LOW_BELOW = 70;
    static final int NORMAL_FROM = 80;
    static final int NORMAL_THROUGH = 180;
    static final int HIGH_ABOVE = 250;

    /** The kind of episode that it opens, if any. */
    Optional<Episode.Kind> abnormality() {
        if (compareTo(LOW_BELOW) < 0) {
            return Optional.of(Episode.Kind.LOW);
        }
        return compareTo(HIGH_ABOVE) > 0 ? Optional.of(Episode.Kind.HIGH) : Optional.empty();
    }

    /** Whether it closes an episode. The band is narrower than "not abnormal", so a wavering trace alerts once. */
    boolean isNormal() {
        return compareTo(NORMAL_FROM) >= 0 && compareTo(NORMAL_THROUGH) <= 0;
    }

    String level() {
        return mgPerDl.stripTrailingZeros().toPlainString() + " mg/dL";
    }

    private int compareTo(int threshold) {
        return mgPerDl.compareTo(BigDecimal.valueOf(threshold));
    }
}
