package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Composition;
import dev.weir.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A real process, in which a program fills the heap and keeps all that it took. */
class FullHeapTest {
    static final class Hoarder {
        private static final Program<String> HOARD = Program.of("hoard", String.class);
        private static volatile Object[] hoard;

        public static void main(String[] args) {
            Engine engine = Engine.inMemory(Composition.builder("hoarder")
                    .program(
                            HOARD,
                            p -> p.runs((tx, input) -> {
                                while (true) {
                                    hoard = new Object[] {hoard};
                                }
                            }))
                    .build());
            engine.pause("hoarder");
            CompletableFuture<Throwable> failure =
                    engine.invoke(HOARD, "").outcome().handle((outcome, thrown) -> thrown);
            new Thread(() -> engine.resume("hoarder")).start();
            String message = failure.join().getMessage();
            hoard = null;
            System.out.println(message);
        }
    }

    @Test
    void theEngineStopsAndTellsWhoeverIsWaiting() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Hoarder.class.getName())
                .redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(process.getInputStream().readAllBytes())
                    .asString()
                    .contains("The engine has stopped: java.lang.OutOfMemoryError");
        } finally {
            process.destroyForcibly();
        }
    }
}
