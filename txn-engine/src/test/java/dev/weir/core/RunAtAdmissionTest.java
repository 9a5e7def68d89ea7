package dev.weir.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Refusal;
import dev.weir.Reply;
import dev.weir.Source;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.RunningCode;
import dev.weir.core.common.UserBatch;
import dev.weir.core.composite.Ticket;
import dev.weir.core.journal.Journal;
import dev.weir.core.routing.Router;
import dev.weir.engine.Batch;
import dev.weir.engine.Outcome;
import dev.weir.graph.Graph;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A batch with nothing ahead of it runs in the objects of the one before. */
class RunAtAdmissionTest {
    private static final Source<String> QUIET = Source.of("quiet", String.class);
    private static final Source<String> WORDS = Source.of("words", String.class);
    private static final Source<String> ECHOES = Source.of("echoes", String.class);
    private static final Program<String> NOTHING = Program.of("nothing", String.class);
    private static final Program<String> OBEY = Program.of("obey", String.class);
    private static final Program<String> LATER = Program.of("later", String.class);
    private static final Program<String> ECHO = Program.of("echo", String.class);
    private static final Table<Boolean, String> LAST = Table.of("last", Boolean.class, String.class);
    private static final Reply<String> ANSWER = Reply.of("answer", String.class);

    private final List<String> seen = new ArrayList<>();
    private final List<List<Object>> runs = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Composition composition =
            Composition.builder("words").tables(LAST).stream(QUIET, NOTHING).stream(WORDS, OBEY).stream(ECHOES, ECHO)
                    .program(NOTHING, p -> p.runs((tx, word) -> {}))
                    .program(
                            OBEY,
                            p -> p.replies(ANSWER)
                                    .emits(ECHOES)
                                    .triggers(LATER)
                                    .runs((tx, word) -> {
                                        RunningCode running = this.core.activity();
                                        runs.add(List.of(running, running.uses()));
                                        seen.add(word + " " + tx.batchKey() + " " + tx.headers());
                                        tx.put(LAST, true, word);
                                        switch (word) {
                                            case "reply" -> tx.reply(ANSWER, "yes");
                                            case "emit" -> tx.emit(ECHOES, word);
                                            case "refuse" -> throw new Refusal("Never.");
                                            case "fail later" -> tx.trigger(LATER, word);
                                            default -> {}
                                        }
                                    })
                                    .compensatedBy((tx, word) -> seen.add("undo " + word)))
                    .program(ECHO, p -> p.runs((tx, word) -> seen.add("echo")))
                    .program(
                            LATER,
                            p -> p.runs((tx, word) -> {
                                throw new Refusal("No.");
                            }))
                    .unit("obey", u -> u.programs(OBEY))
                    .unit("later", u -> u.programs(LATER))
                    .unit("nothing", u -> u.programs(NOTHING))
                    .unit("echo", u -> u.programs(ECHO))
                    .build();
    private final Core core =
            new Core((Graph) composition, new EngineSettings(), new Journal(0), Router.NONE, "", 0, 0);

    private void run(Batch<String> batch) {
        Ticket ticket = new Ticket() {
            @Override
            public void accepted(long id) {}

            @Override
            public void ended(Outcome outcome) {
                outcomes.add(outcome);
            }
        };
        core.execute(new Command.Submit(core.checker().batch(WORDS, (UserBatch<String>) batch), ticket));
        core.run(100);
    }

    @Test
    void aBatchInheritsNothingFromTheOneBefore() {
        run(Batch.of("reply").key("k").header("h", "v"));
        run(Batch.of("emit"));
        run(Batch.of("fail later"));
        run(Batch.of("rest"));
        core.seal();

        assertThat(seen)
                .containsExactly(
                        "reply Optional[k] {h=v}",
                        "emit Optional.empty {}",
                        "echo",
                        "fail later Optional.empty {}",
                        "undo fail later",
                        "rest Optional.empty {}");
        assertThat(outcomes)
                .extracting(Outcome::status)
                .containsExactly(Status.COMPLETED, Status.COMPLETED, Status.ROLLED_BACK, Status.COMPLETED);
        assertThat(outcomes)
                .extracting(outcome -> outcome.reply(ANSWER))
                .containsExactly(Optional.of("yes"), Optional.empty(), Optional.empty(), Optional.empty());
        assertThat(outcomes).extracting(Outcome::id).doesNotHaveDuplicates();
    }

    @Test
    void aRefusalIsNotHeldAgainstTheNextBatch() {
        run(Batch.of("refuse"));
        run(Batch.of("rest"));

        assertThat(runs.get(1).get(0)).isSameAs(runs.get(0).get(0));
        assertThat(outcomes).extracting(Outcome::status).containsExactly(Status.ROLLED_BACK, Status.COMPLETED);
        assertThat(outcomes.get(1).reason()).isEmpty();
    }

    @Test
    void aWatchdogCanTellItsRunsApart() {
        run(Batch.of("rest"));
        run(Batch.of("rest"));

        assertThat(runs).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aBatchWhoseProgramMakesNoObjectMakesNone() {
        int batches = 10_000;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            core.execute(new Command.Submit(
                    core.checker().batches(QUIET, Collections.nCopies(batches, "word"), null, false), Ticket.NOBODY));
            long before = threads.getCurrentThreadAllocatedBytes();
            assertThat(core.run(2 * batches)).isEqualTo(batches);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
            core.seal();
        }

        assertThat(allocated / batches).isLessThan(Long.BYTES);
    }
}
