package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Options;
import dev.weir.engine.StoreLocation;
import dev.weir.leaderboard.Contest;
import dev.weir.leaderboard.Wishes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaderboardCommandTest {
    private record Run(int status, String out, String err) {}

    @TempDir
    Path directory;

    @BeforeEach
    void writeVotes() throws IOException {
        Files.writeString(
                directory.resolve("votes.csv"),
                "phone,contestant\n7090000001,1\n7090000002,2\n7090000003,2\n7090000003,1\n12,1\n7090000004,3\n");
        Files.writeString(directory.resolve("other.csv"), "phone,choice\n");
    }

    @Test
    void aContestLastsFromCommandToCommand() {
        Run played = weir("~/votes.csv --data ~/data --contestants 3 --trend-every 3 --json");
        assertThat(played.out()).isEqualToIgnoringNewLines("""
                        {"accepted": 4, "rejected": {"closed": 0, "phone": 1, "contestant": 0, "duplicate": 1}, \
                        "board": [{"contestant": 2, "votes": 2}, {"contestant": 1, "votes": 1}, \
                        {"contestant": 3, "votes": 1}], "trending": [2, 1], "eliminated": [], "winner": null}""");
        assertThat(weir("~/votes.csv --data ~/data --json")).isEqualTo(played);
        assertThat(weir("show --data ~/data --json")).isEqualTo(played);
        assertFails("~/votes.csv --data ~/data --contestants 4", 1, "started with --contestants 3, not 4");
        assertFails("withdraw 9 --data ~/data", 1, "Contestant 9 is not in the contest.");
        assertFails("disqualify 7090000009 --data ~/data", 1, "no standing vote");

        assertThat(weir("withdraw 1 --data ~/data").status()).isZero();
        assertThat(weir("disqualify 709-000-0002 --data ~/data").status()).isZero();
        assertThat(weir("withdraw 3 --data ~/data").out().lines())
                .containsExactly(
                        "Contestant        Votes",
                        "         2            1  " + "#".repeat(54),
                        "",
                        "Winner      contestant 2",
                        "Trending    2",
                        "Eliminated  1, 3",
                        "Accepted    4",
                        "Rejected    1 bad phone, 1 duplicate");
        try (Contest holder =
                Contest.open(StoreLocation.directory(directory.resolve("data")), Wishes.NONE, Options.defaults())) {
            assertFails("show --data ~/data", 1, "in use");
        }
    }

    @Test
    void aRelaxedContestKeepsItsModeAndItsHistory() throws IOException {
        Run played = weir("~/votes.csv --data ~/data --mode relaxed --history ~/first.jsonl");
        assertThat(played.status()).isZero();
        assertFails("~/votes.csv --data ~/data --mode strict", 1, "started with --mode relaxed");
        assertThat(weir("show --data ~/data --history ~/second.jsonl")).isEqualTo(played);
        assertThat(directory.resolve("second.jsonl")).content().contains("\"vote\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            show --data ~/data                      | 1 | There is no contest in
            withdraw 1 --data ~/data                | 1 | There is no contest in
            ~/none.csv --data ~/data                | 2 | none.csv: there is no such file.
            ~/other.csv --data ~/data               | 2 | line 1: the header has no column named "contestant"
            --data ~/data --contestants 0           | 2 | --contestants must be from 1 to 100,000, not 0
            --data ~/data --eliminate-every many    | 2 | --eliminate-every
            --data ~/data --mode loose              | 2 | --mode
            --data ~/data --colour                  | 2 | --colour
            show                                    | 2 | --data DIR
            withdraw --data ~/data                  | 2 | Missing required parameter
            """)
    void aMistakeGetsOneLineAndCreatesNothing(String arguments, int status, String words) {
        assertFails(arguments, status, words);
        assertThat(directory.resolve("data")).doesNotExist();
    }

    private void assertFails(String arguments, int status, String words) {
        Run run = weir(arguments);
        assertThat(run.err()).startsWith("weir: ").contains(words).hasLineCount(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(status);
    }

    private Run weir(String arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = Stream.of(("leaderboard " + arguments).split(" "))
                .map(word -> word.replace("~", directory.toString()))
                .toArray(String[]::new);
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
        return new Run(status, out.toString(), err.toString());
    }
}
