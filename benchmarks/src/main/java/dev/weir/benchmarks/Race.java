package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/**
 * Runs entrants in turn, round after round, so that a noisy moment falls on all of them. Each run is a JVM of its own
 * with the same flags, timed from start to exit, and all must print the same result. A first round is not timed: it
 * gives each entrant an archive of its classes, such as the launcher gives the command.
 */
final class Race {
    private static final int LEAST_ROUNDS = 3;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed runs of each entrant, at least 3 (5).")
    int rounds = 5;

    @Option(
            names = "--jvm",
            paramLabel = "FLAG",
            description = "A flag for every JVM, in place of the launcher's. May be repeated.")
    List<String> flags = List.of("-XX:+UseParallelGC", "-XX:InitialRAMPercentage=3", "-XX:MaxRAMPercentage=50");

    @Option(
            names = "--scratch",
            paramLabel = "DIR",
            description = "Where inputs and stores go. It should be on a real disk.")
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

    private String expected = "";

    Map<Entrant, Timings> run(List<Entrant> entrants) throws IOException, InterruptedException {
        if (rounds < LEAST_ROUNDS) {
            throw new IllegalArgumentException("A median needs at least 3 rounds, not " + rounds + ".");
        }
        Map<Entrant, Timings> timings = new LinkedHashMap<>();
        try (Scratch archives = Scratch.in(scratch)) {
            for (int round = 0; round <= rounds; round++) {
                System.err.println(round == 0 ? "Warming up" : "Round " + round + " of " + rounds);
                try (Scratch shared = Scratch.in(scratch)) {
                    for (Entrant entrant : entrants) {
                        double seconds =
                                time(entrant, shared.path(), archives.path().resolve(entrant.mainClass()));
                        if (round > 0) {
                            timings.computeIfAbsent(entrant, first -> new Timings())
                                    .add(seconds);
                        }
                    }
                }
            }
        }
        print(timings);
        return timings;
    }

    private double time(Entrant entrant, Path directory, Path archive) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.add((Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=") + archive);
        command.addAll(List.of("-Xlog:cds*=off", "-cp", System.getProperty("java.class.path"), entrant.mainClass()));
        command.addAll(entrant.arguments().apply(directory));

        long began = System.nanoTime();
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        String result = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        int status = process.waitFor();
        double seconds = (System.nanoTime() - began) / 1e9;

        if (status != 0 || result.isEmpty()) {
            throw new IllegalStateException(entrant.name() + " gave no result, and ended with status " + status + ".");
        }
        if (!expected.isEmpty() && !result.equals(expected)) {
            throw new IllegalStateException(
                    entrant.name() + " gave\n" + result + "\nbut the runs before it gave\n" + expected);
        }
        expected = result;
        return seconds;
    }

    private void print(Map<Entrant, Timings> timings) {
        System.out.printf(
                Locale.ROOT,
                "%d rounds, all with one result; Java %s on %d cores; %s%n%n%-28s %9s %19s%n",
                rounds,
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                String.join(" ", flags),
                "Whole process",
                "Median",
                "Least to most");
        timings.forEach((entrant, times) -> System.out.printf(
                Locale.ROOT,
                "%-28s %7.2f s %8.2f to %5.2f s%n",
                entrant.name(),
                times.median(),
                times.least(),
                times.most()));
    }
}
