package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Composition;
import dev.weir.Ordering;
import dev.weir.Program;
import dev.weir.Source;
import dev.weir.Status;
import dev.weir.checker.Checker;
import dev.weir.engine.Batch;
import dev.weir.engine.Options;
import dev.weir.engine.Submission;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SheddingTest {
    private static final Source<String> JOBS = Source.of("jobs", String.class);
    private static final Program<String> WORK = Program.of("work", String.class);

    private final CountDownLatch free = new CountDownLatch(1);
    private final Composition oneAtATime = Composition.builder("jobs").tables(Depot.COUNTS).stream(JOBS, WORK)
            .program(
                    WORK,
                    p -> p.stands()
                            .calls((call, job) -> {
                                free.await();
                                return 1;
                            })
                            .then((tx, job, count) -> tx.put(Depot.COUNTS, job, count)))
            .unit("work", u -> u.programs(WORK).order(Ordering.NONE).workers(1))
            .build();

    @Test
    void optionalWorkThatQueuesIsShedForGoodAndRequiredWorkIsNot(@TempDir Path directory) throws IOException {
        try (Mesh mesh = new Mesh(oneAtATime, 1, Options.defaults().queueDelayTarget(Duration.ofMillis(1)))) {
            mesh.submit(JOBS, Batch.of("running"));
            Submission optional = mesh.submit(JOBS, Batch.of("optional").optional());
            Submission required = mesh.submit(JOBS, Batch.of("required"));

            settleUntilEnded(mesh, optional);
            assertThat(required.outcome()).isNotDone();
            mesh.nodes[0].crash();
            free.countDown();
            settleUntilEnded(mesh, required);

            assertThat(optional.outcome().join().status()).isEqualTo(Status.SHED);
            assertThat(required.outcome().join().status()).isEqualTo(Status.COMPLETED);
            assertThat(mesh.counts()).containsOnlyKeys("running", "required");
            Path history = mesh.nodes[0].history(directory);
            assertThat(history).content().contains("\"shed\"");
            assertThat(Checker.check(history, Checker.Option.FINISHED).violations())
                    .isEmpty();
        }
    }

    /** Queue delay goes by the machine's steady clock, which the mesh does not turn. */
    private static void settleUntilEnded(Mesh mesh, Submission submission) {
        await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
            mesh.settle();
            return submission.outcome().isDone();
        });
    }
}
