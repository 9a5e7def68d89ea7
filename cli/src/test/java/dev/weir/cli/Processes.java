package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/** The processes of one test, which end with it. */
final class Processes implements AfterEachCallback {
    private static final String LISTENING = "listening on ";

    private final List<Process> started = new ArrayList<>();

    /** Its errors come among its output. */
    Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectErrorStream(true).start();
        started.add(process);
        return process;
    }

    @Override
    public void afterEach(ExtensionContext test) throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    /** What a server's next line says that it serves. */
    static URI address(Process server, String scheme) throws IOException {
        String line = server.inputReader().readLine();
        assertThat(line).startsWith(LISTENING + scheme + "://127.0.0.1:");
        return URI.create(line.substring(LISTENING.length()));
    }

    static void require(String program) {
        if (Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .noneMatch(place -> Files.isExecutable(Path.of(place, program)))) {
            String reason = program + " is not on PATH.";
            throw "true".equals(System.getenv("CI"))
                    ? new IllegalStateException(reason)
                    : new TestAbortedException(reason);
        }
    }
}
