package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.WeirException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @Test
    void theVersionIsThatOfTheBuild() throws Exception {
        String version = weir(0, "--version").strip().replace("weir ", "");
        assertThat(Files.readString(Path.of("../pom.xml")))
                .containsIgnoringWhitespaces("<artifactId>weir</artifactId><version>" + version + "</version>");
    }

    @Test
    void theQuickHelpIsWhatDescribingEveryCommandWouldGive() {
        assertThat(weir(0, "--help"))
                .contains("leaderboard")
                .isEqualTo(Main.whole().getUsageMessage());
    }

    @Test
    void aCommandThatIsMisspeltOrNotFirstIsAMistakeOfOneLine() {
        assertThat(weir(2, "leaderbord")).hasLineCount(1).contains("leaderbord", "weir --help");
        assertThat(weir(2, "--json", "leaderboard")).hasLineCount(1).contains("--json");
        assertThat(weir(2, "--", "leaderboard")).hasLineCount(1).contains("weir --help");
    }

    @Test
    void aFutureThatFailsIsReportedByItsOwnSentence() {
        StringWriter text = new StringWriter();

        Failures.report(new CompletionException(new WeirException("The disk is full.")), new PrintWriter(text));

        assertThat(text.toString()).isEqualToIgnoringNewLines("weir: The disk is full.");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void bashCompletesCommandsAndTheirFlags(@TempDir Path directory) throws Exception {
        Path script = Files.writeString(directory.resolve("completion"), weir(0, "completion"));
        assertThat(completions(script, "weir lead")).containsExactly("leaderboard");
        assertThat(completions(script, "weir leaderboard with")).containsExactly("withdraw");
        assertThat(completions(script, "weir leaderboard --elim")).containsExactly("--eliminate-every");
    }

    private static List<String> completions(Path script, String line) throws Exception {
        String pressTab = """
                source "$0"
                COMP_LINE=$1 COMP_WORDS=($1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_weir
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder("bash", "-c", pressTab, script.toString(), line).start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    private static String weir(int status, String... arguments) {
        StringWriter text = new StringWriter();
        assertThat(Main.run(new PrintWriter(text), new PrintWriter(text), arguments))
                .as(text::toString)
                .isEqualTo(status);
        return text.toString();
    }
}
