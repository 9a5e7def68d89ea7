package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testbroker.TestBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaCommandsTest {
    /** The result for the seeded votes, by a serial loop over the rules that shares no code with Weir. */
    private static final String REFERENCE = """
            {"accepted": 5792, "rejected": {"closed": 0, "phone": 0, "contestant": 3745, "duplicate": 2463}, "board":
            [{"contestant": 3, "votes": 668}, {"contestant": 6, "votes": 657}, {"contestant": 2, "votes": 648},
            {"contestant": 10, "votes": 639}, {"contestant": 7, "votes": 632}, {"contestant": 1, "votes": 616},
            {"contestant": 9, "votes": 613}], "trending": [9, 2, 3], "eliminated": [4, 5, 12, 11, 8], "winner": null}
            """;

    private record Run(int status, String out, String err) {}

    @TempDir
    Path directory;

    @Test
    void theLeaderboardOnKafkaEqualsTheReferenceAndLastsFromCommandToCommand() throws IOException {
        Random random = new Random(1);
        Files.write(
                directory.resolve("votes.csv"),
                Stream.concat(
                                Stream.of("phone,contestant"),
                                Stream.generate(() -> (7_090_000_000L + random.nextInt(9_000)) + ","
                                                + (1 + random.nextInt(13)))
                                        .limit(12_000))
                        .toList());
        String contest = "leaderboard ~/votes.csv --eliminate-every 1000 --json ";
        String kafka = "--kafka " + TestBroker.shared().address();

        Run played = weir(contest + kafka + " --history ~/run.jsonl");

        assertThat(played.out()).as(played.err()).isEqualToIgnoringWhitespace(REFERENCE);
        assertThat(weir(contest + kafka)).isEqualTo(played);
        assertThat(weir("check ~/run.jsonl").status()).isZero();
        assertThat(weir("leaderboard show --mode relaxed " + kafka).err()).contains("started with --mode strict");
        assertThat(weir("leaderboard --name strict-two --kafka-settings ~/none " + kafka)
                        .err())
                .contains("none: no such file");
    }

    @Test
    void theBankWritesAHistoryForEachPartition() {
        Run run = weir("bank --accounts 50 --transfers 300 --partitions 2 --history ~/bank.jsonl --kafka "
                + TestBroker.shared().address());

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(weir("check --finished ~/bank-0.jsonl").status()).isZero();
        assertThat(weir("check --finished ~/bank-1.jsonl").status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bank --partitions 4                                 | 2 | needs --kafka HOST:PORT
            bank --kafka 127.0.0.1:1 --worker --client          | 2 | exclude each other
            leaderboard --kafka 127.0.0.1:1 --console           | 2 | does not go with --kafka
            leaderboard --kafka 127.0.0.1                       | 1 | Kafka at 127.0.0.1 cannot be used
            """)
    void aMistakeGetsOneLine(String arguments, int status, String words) {
        Run run = weir(arguments);

        assertThat(run.err()).startsWith("weir: ").contains(words).hasLineCount(1);
        assertThat(run.status()).isEqualTo(status);
    }

    private Run weir(String arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = Stream.of(arguments.split(" "))
                .map(word -> word.replace("~", directory.toString()))
                .toArray(String[]::new);
        return new Run(Main.run(new PrintWriter(out), new PrintWriter(err), args), out.toString(), err.toString());
    }
}
