package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CheckCommandTest {
    private static final String OPEN = """
            {"event":"composition","format":1,"units":[{"name":"count","order":"batch","programs":["count"]}]}
            {"event":"admit","seq":4,"id":"1","triggers":["count"]}
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("run.jsonl");
    }

    private int run(String... options) {
        return new CommandLine(new CheckCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of(file().toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    private int check(String history, String... options) throws IOException {
        Files.writeString(file(), history);
        return run(options);
    }

    @Test
    void aCorrectHistoryExitsWithZero() throws IOException {
        assertThat(check(OPEN, "--json")).isZero();
        assertThat(out.toString().strip())
                .isEqualTo("{\"valid\":true,\"events\":1,\"composites\":1,\"violations\":[]}");
    }

    @Test
    void aBrokenRuleExitsWithOneAndIsDrawn() throws IOException {
        Path svg = directory.resolve("run.svg");
        assertThat(check(OPEN, "--finished", "--svg", svg.toString())).isOne();
        assertThat(out.toString()).contains("completion: Composite \"1\" never ended", "seq 4 (line 2)");
        assertThat(svg).content().contains("breaks the completion rule");
    }

    @Test
    void aFileThatIsNoHistoryExitsWithTwoAndItsLine() throws IOException {
        assertThat(check(OPEN + "oops\n")).isEqualTo(2);
        assertThat(err.toString())
                .startsWith("weir: " + file() + ", line 3: bad JSON")
                .hasLineCount(1);
    }

    @Test
    void aMissingFileExitsWithTwo() {
        assertThat(run()).isEqualTo(2);
        assertThat(err.toString()).contains("run.jsonl: no such file");
    }

    @Test
    void aCutLastLineIsReportedAndIgnored() throws IOException {
        assertThat(check(OPEN + "{\"event\":\"com")).isZero();
        assertThat(err.toString()).contains("line 3: the last line is cut short");
    }

    @Test
    void theDrawingNeverOverwritesTheHistory() throws IOException {
        assertThat(check(OPEN, "--svg", file().toString())).isEqualTo(2);
        assertThat(file()).hasContent(OPEN);
    }
}
