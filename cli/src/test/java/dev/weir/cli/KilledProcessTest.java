package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.StoreLocation;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes, killed when their store has reached a certain size. */
class KilledProcessTest {
    private static final int KILLED = 128 + 9;

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void aFileKilledAgainAndAgainGivesTheResultOfOneWholeRun() throws Exception {
        Random random = new Random(1);
        StringBuilder votes = new StringBuilder("phone,contestant\n");
        for (int vote = 0; vote < 600_000; vote++) {
            votes.append(7_090_000_000L + random.nextInt(2_000_000))
                    .append(',')
                    .append(random.nextInt(102))
                    .append('\n');
        }
        String file = Files.writeString(directory.resolve("votes.csv"), votes).toString();
        Path data = directory.resolve("data");
        String[] command = {"leaderboard", file, "--contestants", "100", "--json", "--data", data.toString()};
        String whole = inThisProcess("leaderboard", file, "--contestants", "100", "--json");

        killWhen(() -> Files.exists(data), command);
        killWhen(() -> bytesIn(data.toFile()) > 100_000, command);
        assertThat(StoreLocation.directory(data).exists()).isFalse();
        killWhen(() -> StoreLocation.directory(data).exists(), command);
        for (int kill = 0; kill < 2; kill++) {
            long before = bytesIn(data.toFile());
            killWhen(() -> bytesIn(data.toFile()) > before + 5_000_000, command);
        }
        assertThat(inThisProcess("leaderboard", "show", "--json", "--data", data.toString()))
                .doesNotContain("\"accepted\": 0,")
                .isNotEqualTo(whole);

        Process last = start(command);
        assertThat(new String(last.getInputStream().readAllBytes(), UTF_8)).isEqualTo(whole);
        assertThat(last.waitFor()).isZero();
    }

    @Test
    void anAudienceThatIsKilledEndsAsItWouldHave() throws Exception {
        Path data = directory.resolve("data");
        String[] command = {"leaderboard", "--contestants", "20", "--json", "--data", data.toString()};
        killWhen(() -> bytesIn(data.toFile()) > 12_000_000, command);
        assertThat(inThisProcess("leaderboard", "show", "--json", "--data", data.toString()))
                .contains("\"winner\": null")
                .doesNotContain("\"accepted\": 0,");
        assertThat(inThisProcess(command))
                .isEqualTo(inThisProcess("leaderboard", "--contestants", "20", "--json"))
                .doesNotContain("\"winner\": null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"strict", "relaxed"})
    void aKilledContestLeavesOneHistoryThatPassesAsFinishedAlsoAfterADisqualification(String mode) throws Exception {
        int votes = 120_000;
        StringBuilder rows = new StringBuilder("phone,contestant\n");
        for (int vote = 0; vote < votes; vote++) {
            // Half of the votes, the first among them, are for contestant 1, who therefore stays in.
            rows.append(7_090_000_000L + vote)
                    .append(',')
                    .append(vote % 2 == 0 ? 1 : 2 + vote % 11)
                    .append('\n');
        }
        String file = Files.writeString(directory.resolve("votes.csv"), rows).toString();
        Path data = directory.resolve("data");
        Path history = directory.resolve("history.jsonl");
        String[] command = {
            "leaderboard", file, "--mode", mode, "--data", data.toString(), "--history", history.toString()
        };

        killWhen(() -> bytesIn(data.toFile()) > 6_000_000, command);
        inThisProcess("leaderboard", "show", "--data", data.toString(), "--history", history.toString());
        assertThat(linesWith("\"stream\":\"incoming\"", history)).isStrictlyBetween(0L, (long) votes);

        inThisProcess(command);
        inThisProcess(
                "leaderboard", "disqualify", "7090000000", "--data", data.toString(), "--history", history.toString());
        assertThat(linesWith("\"stream\":\"incoming\"", history)).isEqualTo(votes);
        assertThat(linesWith("\"outcome\":\"rolled-back\"", history)).isOne();
        assertThat(inThisProcess("check", history.toString(), "--finished", "--json"))
                .contains("\"valid\":true");
    }

    @Test
    void anInterruptedRunSaysNothingAndRemovesItsTemporaryStore() throws Exception {
        Process process = start("leaderboard", "--contestants", "1000");
        awaitWhileAlive(process, () -> bytesIn(directory.resolve("tmp").toFile()) > 100_000);
        process.toHandle().destroy();
        assertThat(process.getInputStream().readAllBytes()).asString().isEmpty();
        assertThat(process.waitFor()).isEqualTo(128 + 15);
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    private void killWhen(Callable<Boolean> moment, String... command) throws Exception {
        Process process = start(command);
        awaitWhileAlive(process, moment);
        assertThat(process.destroyForcibly().waitFor()).isEqualTo(KILLED);
    }

    private static void awaitWhileAlive(Process process, Callable<Boolean> moment) {
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(2))
                .failFast("The process ended too soon", () -> !process.isAlive())
                .until(moment);
    }

    private Process start(String... arguments) throws IOException {
        Path temporary = Files.createDirectories(directory.resolve("tmp"));
        Process process = WeirProcess.builder(temporary, List.of(), arguments).start();
        started.add(process);
        return process;
    }

    private static String inThisProcess(String... arguments) {
        StringWriter output = new StringWriter();
        int status = Main.run(new PrintWriter(output), new PrintWriter(output), arguments);
        assertThat(status).as(output.toString()).isZero();
        return output.toString();
    }

    private static long linesWith(String text, Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.contains(text)).count();
        }
    }

    /** Files come and go meanwhile, which this older API takes calmly. */
    private static long bytesIn(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(KilledProcessTest::bytesIn).sum();
    }
}
