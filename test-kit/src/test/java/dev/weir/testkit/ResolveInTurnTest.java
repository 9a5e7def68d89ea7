package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Retry;
import dev.weir.Source;
import dev.weir.engine.Engine;
import dev.weir.engine.Parked;
import org.junit.jupiter.api.Test;

class ResolveInTurnTest {
    static final Source<String> FRAMES = Source.of("frames", String.class);
    static final Program<String> DECODE = Program.of("decode", String.class);

    @Test
    void aPureCallThatParkedAheadOfItsTurnIsResolvedOnlyInIt() {
        TestEngine test = TestEngine.open(Composition.builder("video").stream(FRAMES, DECODE)
                .program(
                        DECODE,
                        p -> p.computes((call, frame) -> Integer.parseInt(frame))
                                .then((tx, frame, number) -> {}))
                .unit("decode", u -> u.programs(DECODE).retry(Retry.never()).parksOnFailure())
                .build());
        Engine engine = test.engine();
        long first = engine.submit(FRAMES, "garbled").accepted().join();
        long second = engine.submit(FRAMES, "torn").accepted().join();
        assertThat(engine.parked()).map(Parked::id).containsExactly(first, second);

        assertThatThrownBy(() -> engine.resolve(second, "by hand")).hasMessageContaining("earlier batches");
        engine.resolve(first, "by hand");
        engine.resolve(second, "by hand");
        test.assertFinished();
    }
}
