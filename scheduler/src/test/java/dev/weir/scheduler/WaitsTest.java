package dev.weir.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.scheduler.Waits.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WaitsTest {
    @Test
    void theOldestWaitOfASignalAndKeyIsFoundHoweverWaitsComeAndGo() {
        Random random = new Random(1);
        Waits waits = new Waits();
        List<Wait> pending = new ArrayList<>();
        for (int turn = 0; turn < 2000; turn++) {
            // Those that come back from disk are older than some that are here.
            long number = random.nextInt(100) * 10_000L + turn;
            Wait wait = new Wait("s" + random.nextInt(2), "k" + random.nextInt(3), random.nextInt(9), number, turn);
            if (pending.size() < random.nextInt(16)) {
                pending.add(wait);
                waits.add(wait);
            } else if (!pending.isEmpty()) {
                Wait ended = pending.remove(random.nextInt(pending.size()));
                waits.remove(ended);
                assertThat(waits.contains(ended)).isFalse();
            }
            assertThat(pending).allMatch(waits::contains);
            assertThat(waits.waitingFor(wait.signal(), wait.key()))
                    .isEqualTo(pending.stream()
                            .filter(each -> each.signal().equals(wait.signal())
                                    && each.key().equals(wait.key()))
                            .min(Comparator.comparingLong(Wait::number))
                            .orElse(null));
            assertThat(waits.soonest())
                    .isEqualTo(pending.stream()
                            .min(Comparator.comparingLong(Wait::deadline).thenComparingLong(Wait::number))
                            .orElse(null));
        }
    }
}
