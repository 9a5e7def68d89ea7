package dev.weir.topology;

import static dev.weir.topology.Bench.field;
import static dev.weir.topology.Bench.range;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
    private static final int ROWS = 12_000;
    private static final String TOPOLOGY = """
            {'id':'t','nodes':[{'id':'rows','replay':'rows.csv'},
                               {'id':'n','operator':'count','inputs':['rows']},
                               {'id':'copy','storage':'file','inputs':['rows']},
                               {'id':'held','storage':'store','inputs':['s']}]}""";

    /** The process that is killed. */
    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        Bench bench = new Bench(Platform.builder().files(directory).open(directory));
        bench.deploy(TOPOLOGY);
        bench.platform.stop("held");
        bench.publish("s", Bench.numbers(1, 3));
        bench.platform.follow("n", 10).next(1).join();
        System.out.println("midway");
        System.in.read();
    }

    @Test
    void afterAKillAllThatWasDeployedResumesExactlyOnce(@TempDir Path directory) throws Exception {
        Files.write(
                directory.resolve("rows.csv"),
                Stream.concat(Stream.of("n"), range(1, ROWS).stream().map(Object::toString))
                        .toList());
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CrashTest.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(child.inputReader().lines().anyMatch("midway"::equals)).isTrue();
        } finally {
            child.destroyForcibly().waitFor();
        }
        Files.writeString(directory.resolve("copy.jsonl"), "{\"position\":9", StandardOpenOption.APPEND);

        try (Bench bench = new Bench(Platform.builder().files(directory).open(directory))) {
            bench.deploy(TOPOLOGY);
            assertThat(bench.read("n", "count")).isEqualTo(range(1, ROWS));
            assertThat(field(bench.platform.query("copy", Query.ALL), "n")).isEqualTo(range(1, ROWS));
            assertThat(field(bench.platform.query("copy", Query.ALL.last(1)), "n"))
                    .isEqualTo(range(ROWS, ROWS));
            assertThat(Files.readAllLines(directory.resolve("copy.jsonl"))).hasSize(ROWS);
            assertThat(bench.platform.node("held").waiting()).isEqualTo(3);

            bench.platform.start("held");
            assertThat(field(bench.platform.query("held", Query.ALL), "n")).isEqualTo(range(1, 3));
        }
    }
}
