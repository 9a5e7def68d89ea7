package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testdb.Postgres;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresCommandTest {
    @Test
    void aContestLastsInPostgres(@TempDir Path directory) throws IOException {
        String url = Postgres.shared().newSchema().url();
        Path votes = Files.writeString(directory.resolve("votes.csv"), "phone,contestant\n7090000001,2\n");
        assertThat(weir(1, "leaderboard", "show", "--data", url))
                .contains("no contest in jdbc:postgresql://")
                .doesNotContain("password");
        String played = weir(0, "leaderboard", votes.toString(), "--data", url, "--json");
        assertThat(played).contains("\"accepted\": 1");
        assertThat(weir(0, "leaderboard", "show", "--data", url, "--standby", "--json"))
                .isEqualTo(played);
    }

    @ParameterizedTest
    @CsvSource({
        "--data, postgres://weir:hunter2@localhost/shop",
        "--data, jdbc:postgresql://weir:hunter2@localhost/shop",
        "--date, jdbc:postgresql:shop?password=hunter2",
        "--contestants, jdbc:postgresql:shop?password=hunter2"
    })
    void aMistakeDoesNotShowThePassword(String flag, String url) {
        assertThat(weir(2, "leaderboard", "votes.csv", flag, url))
                .contains(flag)
                .doesNotContain("hunter2");
    }

    private static String weir(int status, String... arguments) {
        StringWriter text = new StringWriter();
        PrintWriter both = new PrintWriter(text, true);
        assertThat(Main.run(both, both, arguments)).as(text::toString).isEqualTo(status);
        return text.toString();
    }
}
