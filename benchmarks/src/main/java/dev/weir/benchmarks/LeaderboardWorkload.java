package dev.weir.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.weir.leaderboard.BallotReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "leaderboard", sortOptions = false, description = "The durable leaderboard against a HashMap loop.")
final class LeaderboardWorkload implements Callable<Integer> {
    private static final String WEIR = "dev.weir.cli.Main";

    @Option(names = "--votes", paramLabel = "N", description = "How many to generate (2000000).")
    int votes = 2_000_000;

    @Option(names = "--file", paramLabel = "FILE", description = "Plays these votes instead.")
    @Nullable
    Path file;

    @Option(names = "--contestants", paramLabel = "N", description = "How many start (100).")
    int contestants = 100;

    @Mixin
    Race race = new Race();

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.in(race.scratch)) {
            compare(file != null ? file : VoteGenerator.write(scratch.path().resolve("votes.csv"), votes, contestants));
        }
        return 0;
    }

    private void compare(Path input) throws IOException, InterruptedException {
        String path = input.toString();
        String count = String.valueOf(contestants);
        Entrant loop =
                new Entrant("HashMap loop, not durable", HashMapLoop.class.getName(), data -> List.of(path, count));
        Entrant weir = new Entrant(
                "Weir, durable",
                WEIR,
                data -> List.of("leaderboard", path, "--contestants", count, "--data", data.toString(), "--json"));
        Entrant reopen = new Entrant(
                "Weir, reopened to show",
                WEIR,
                data -> List.of("leaderboard", "show", "--data", data.toString(), "--json"));

        long rows = rows(input);
        System.out.printf(Locale.ROOT, "Leaderboard: %,d votes for %d contestants%n", rows, contestants);
        Map<Entrant, Timings> timings = race.run(List.of(loop, weir, reopen));
        double loopTime = requireNonNull(timings.get(loop)).median();
        double weirTime = requireNonNull(timings.get(weir)).median();
        double reopenTime = requireNonNull(timings.get(reopen)).median();
        System.out.printf(
                Locale.ROOT,
                "%nWeir does %,.0f votes a second and the loop %,.0f: a ratio of %.2f.%nReopening takes %.2f of the run's time.%n",
                rows / weirTime,
                rows / loopTime,
                loopTime / weirTime,
                reopenTime / weirTime);
    }

    private static long rows(Path input) {
        long rows = 0;
        try (BallotReader reader = BallotReader.open(input)) {
            while (reader.next()) {
                rows++;
            }
        }
        return rows;
    }
}
