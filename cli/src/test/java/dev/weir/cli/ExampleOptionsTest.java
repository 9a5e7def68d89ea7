package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExampleOptionsTest {
    @TempDir
    Path directory;

    @Test
    void anExampleGivesItsResultAndShowsItsEngineUntilItIsInterrupted() throws Exception {
        Process process = WeirProcess.builder(directory, List.of(), "assisted-living", "--console", "--json")
                .start();
        try {
            BufferedReader output = process.inputReader();
            String announcement = output.readLine();
            assertThat(announcement).matches("console on http://127.0.0.1:\\d+ until Ctrl-C");
            assertThat(output.readLine()).startsWith("{");

            URI graph = URI.create(announcement.split(" ", -1)[2] + "/console/graph");
            try (InputStream answer = graph.toURL().openStream()) {
                assertThat(new String(answer.readAllBytes(), StandardCharsets.UTF_8))
                        .contains("\"kind\":\"program\"", "\"points\"");
            }
            process.toHandle().destroy();
            assertThat(process.waitFor()).isEqualTo(128 + 15);
            assertThat(directory).isEmptyDirectory();
        } finally {
            process.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"leaderboard", "leaderboard show --data none", "assisted-living", "emergency", "bank"})
    void everyExampleTakesAPortAndChecksIt(String example) {
        StringWriter text = new StringWriter();
        PrintWriter both = new PrintWriter(text);

        assertThat(Main.run(both, both, (example + " --console-port 70000").split(" ")))
                .isEqualTo(Failures.BAD_INPUT);
        assertThat(text.toString()).contains("--console-port must be from 0 to 65,535, not 70000");
    }
}
