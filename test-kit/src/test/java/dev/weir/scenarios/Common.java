package dev.weir.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Source;
import dev.weir.Table;
import dev.weir.Tx;
import dev.weir.engine.Outcome;
import dev.weir.engine.Submission;
import dev.weir.testkit.TestEngine;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Handles that most scenarios need. */
final class Common {
    static final Source<String> IN = Source.of("in", String.class);
    static final Source<String> OUT = Source.of("out", String.class);
    static final Program<String> A = Program.of("a", String.class);
    static final Program<String> B = Program.of("b", String.class);
    static final Program<String> C = Program.of("c", String.class);
    static final Table<Integer, String> LOG = Table.of("log", Integer.class, String.class);
    static final Duration MINUTE = Duration.ofMinutes(1);

    private Common() {}

    static Composition.Builder composition() {
        return Composition.builder("test").tables(LOG);
    }

    /** Appends a line to a table, so that it counts only if its unit commits. */
    static void log(Tx tx, String line) {
        tx.put(LOG, tx.count(LOG), line);
    }

    static List<String> logged(TestEngine test) {
        return test.engine()
                .read(view -> IntStream.range(0, view.count(LOG))
                        .mapToObj(line -> view.get(LOG, line).orElseThrow())
                        .toList());
    }

    static Outcome outcome(Submission submission) {
        assertThat(submission.outcome()).isCompleted();
        return submission.outcome().join();
    }
}
