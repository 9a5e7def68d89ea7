package dev.weir.benchmarks.leaderboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import dev.weir.leaderboard.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaderboardChecksTest {
    private static final int VOTES = 70_000;

    @TempDir
    Path directory;

    @Test
    void thePeersScoreboardEqualsTheLoopThroughEliminationsToAWinner() throws IOException {
        for (int contestants : new int[] {3, 100}) {
            Path file = VoteGenerator.write(directory.resolve("votes.csv"), VOTES, contestants);
            Scoreboard board = new Scoreboard(contestants);
            Map<Long, Integer> picks = new HashMap<>();
            try (BallotReader reader = BallotReader.open(file)) {
                while (reader.next()) {
                    Ballot ballot = reader.ballot();
                    board = Scoreboard.fromBytes(board.toBytes());
                    if (board.cast(ballot, picks.getOrDefault(ballot.phone(), Ballot.NOBODY))) {
                        picks.put(ballot.phone(), ballot.contestant());
                    }
                }
            }
            assertThat(board.eliminations()).isGreaterThan(1);
            assertThat(board.result().toJson())
                    .isEqualTo(HashMapLoop.play(file, contestants).toJson());
        }
    }

    @Test
    void aRelaxedResultMustAccountForEveryBallotAndElimination() throws IOException {
        Result good = HashMapLoop.play(VoteGenerator.write(directory.resolve("votes.csv"), VOTES, 10), 10);
        Result unswept = new Result(good.ballots(), good.board(), good.trending(), List.of());

        assertThat(new RelaxedCheck(VOTES, 10).fault(good.toJson())).isEmpty();
        assertThat(new RelaxedCheck(VOTES + 1, 10).fault(good.toJson())).hasValue("judged 70000 ballots of 70001");
        assertThat(new RelaxedCheck(VOTES, 10).fault(unswept.toJson())).hasValue("eliminated 0 instead of 3");
        assertThat(new RelaxedCheck(VOTES, 10).fault("{broken")).isPresent();
    }
}
