package dev.weir.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BeatsTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private final Beats beats = new Beats();

    private List<String> firings(String cron, String from, int count) {
        return LongStream.iterate(Instant.parse(from).toEpochMilli(), now -> beats.afterCron(cron, BERLIN, now))
                .skip(1)
                .limit(count)
                .mapToObj(millis -> Instant.ofEpochMilli(millis)
                        .atZone(BERLIN)
                        .toOffsetDateTime()
                        .toString())
                .toList();
    }

    @Test
    void aPeriodSkipsMissedBeatsAndKeepsItsPhase() {
        assertThat(Beats.afterPeriod(1000, 15, 1000)).isEqualTo(1015);
        assertThat(Beats.afterPeriod(1000, 15, 1061)).isEqualTo(1075);
    }

    @Test
    void aSlotThatDaylightSavingSkipsFiresAnHourLater() {
        assertThat(firings("30 2 * * *", "2026-03-27T12:00:00Z", 3))
                .containsExactly("2026-03-28T02:30+01:00", "2026-03-29T03:30+02:00", "2026-03-30T02:30+02:00");
        assertThat(firings("30 2 * * *", "2026-03-29T01:10:00Z", 1)).containsExactly("2026-03-29T03:30+02:00");
    }

    @Test
    void aSlotThatOccursTwiceFiresOnce() {
        assertThat(firings("30 2 * * *", "2026-10-24T12:00:00Z", 2))
                .containsExactly("2026-10-25T02:30+02:00", "2026-10-26T02:30+01:00");
        assertThat(firings("30 2 * * *", "2026-10-25T01:10:00Z", 1)).containsExactly("2026-10-26T02:30+01:00");
    }

    @Test
    void aBadExpressionIsNamed() {
        assertThatThrownBy(() -> beats.afterCron("every day", BERLIN, 0))
                .hasMessageContaining("\"every day\" is no cron");
        assertThatThrownBy(() -> beats.afterCron("0 0 30 2 *", BERLIN, 0)).hasMessageContaining("no time that exists");
    }
}
