package dev.weir.core;

import dev.weir.Status;
import dev.weir.engine.Explanation;
import dev.weir.engine.UnitProgress;
import dev.weir.engine.UnitProgress.Stage;
import dev.weir.engine.UnitProgress.State;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** The values behind an {@link Explanation}. */
public record Explained(
        long id,
        String origin,
        Optional<String> key,
        Instant eventTime,
        Map<String, String> headers,
        Optional<Status> status,
        boolean isRollingBack,
        Optional<String> reason,
        List<UnitProgress> units)
        implements Explanation {
    public record Unit(
            String unit,
            State state,
            Stage stage,
            int attempts,
            Optional<String> lastError,
            Optional<String> waitsFor,
            OptionalLong behind)
            implements UnitProgress {
        /** One that is not under way. */
        static UnitProgress still(String unit, State state) {
            Stage stage = state == State.COMPENSATED ? Stage.COMPENSATION : Stage.FORWARD;
            return new Unit(unit, state, stage, 0, Optional.empty(), Optional.empty(), OptionalLong.empty());
        }

        @Override
        public String toString() {
            boolean backward = stage != Stage.FORWARD && state != State.COMPENSATED;
            return unit + (backward ? " (" + words(stage) + ")" : "") + ": " + words(state)
                    + (attempts == 0 ? "" : ", " + attempts + (attempts == 1 ? " attempt" : " attempts"))
                    + waitsFor.map(what -> "; waits for " + what).orElse("")
                    + lastError.map(error -> "; last error: " + error).orElse("");
        }
    }

    @Override
    public String toString() {
        return "composite " + id + " of " + origin
                + key.map(text -> ", key " + text).orElse("") + ": "
                + status.map(Explained::words).orElse(isRollingBack ? "rolling back" : "unfinished")
                + reason.map(text -> " (" + text + ")").orElse("")
                + units.stream().map(unit -> "\n  " + unit).collect(Collectors.joining());
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
