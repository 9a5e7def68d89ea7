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

class EqlCommandTest {
    private static final String OPEN = "SELECT warn FROM door WHEN door.open FOR 20";
    private static final String REPORTS = """
            time,thing,service,state
            2025-03-04T09:00:00Z,door,open,on
            2025-03-04T09:00:30Z,door,open,off
            2025-03-04T09:01:00Z,door,open,on
            2025-03-04T09:02:00Z,door,open,on
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    private int eql(String query, String... options) throws IOException {
        Path file = Files.writeString(directory.resolve("reports.csv"), REPORTS);
        String[] args = Stream.concat(Stream.of("eql", query, file.toString()), Stream.of(options))
                .toArray(String[]::new);
        return Main.run(new PrintWriter(out), new PrintWriter(err), args);
    }

    @Test
    void jsonIsTheArrayOfFiringInstantsAndTheDrawingGoesToItsFile() throws IOException {
        Path svg = directory.resolve("out.svg");
        assertThat(eql(OPEN, "--json", "--svg", svg.toString())).isZero();
        assertThat(out.toString().strip()).isEqualTo("[\"2025-03-04T09:00:20Z\",\"2025-03-04T09:01:20Z\"]");
        assertThat(svg).content().startsWith("<svg").contains("2 firings");
    }

    @Test
    void textGivesEachFiringAndTheEnd() throws IOException {
        assertThat(eql(OPEN + " UNTIL 1 minute")).isZero();
        assertThat(out.toString().lines())
                .containsExactly(
                        "2025-03-04T09:00:20Z  fired, true until 2025-03-04T09:00:30Z",
                        "2025-03-04T09:01:00Z  ended",
                        "1 firing from 2025-03-04T09:00:00Z to 2025-03-04T09:02:00Z.");
    }

    @Test
    void aMistakeKeepsItsCaretAndExitsWithTwo() throws IOException {
        assertThat(eql("SELECT warn FROM door WHEN door.opne")).isEqualTo(2);
        assertThat(err.toString()).contains("Did you mean \"open\"?\n").contains("door.opne\n" + " ".repeat(34) + "^");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void theDrawingNeverOverwritesTheReports() throws IOException {
        assertThat(eql(OPEN, "--svg", directory.resolve("./reports.csv").toString()))
                .isEqualTo(2);
        assertThat(directory.resolve("reports.csv")).hasContent(REPORTS);
    }
}
