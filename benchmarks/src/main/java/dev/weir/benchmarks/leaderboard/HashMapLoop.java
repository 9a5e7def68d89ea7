package dev.weir.benchmarks.leaderboard;

import static java.util.Objects.requireNonNull;

import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import dev.weir.leaderboard.Result;
import dev.weir.leaderboard.Rules;
import dev.weir.leaderboard.Score;
import dev.weir.leaderboard.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The contest as one would write it with no engine: the same parsing and result, and nothing survives a crash. */
public final class HashMapLoop {
    private final Map<Long, Integer> votes = new HashMap<>();
    private final Map<Integer, List<Long>> voters = new HashMap<>();
    private final Map<Integer, Integer> group = new HashMap<>();
    private final Map<Verdict, Long> ballots = new EnumMap<>(Verdict.class);
    private final List<Integer> trending = new ArrayList<>();
    private final List<Integer> eliminated = new ArrayList<>();

    HashMapLoop(int contestants) {
        for (int contestant = 1; contestant <= contestants; contestant++) {
            voters.put(contestant, new ArrayList<>());
        }
    }

    /** Takes a file and the number of contestants. */
    public static void main(String[] args) {
        System.out.println(play(Path.of(args[0]), Integer.parseInt(args[1])).toJson());
    }

    static Result play(Path file, int contestants) {
        HashMapLoop loop = new HashMapLoop(contestants);
        try (BallotReader reader = BallotReader.open(file)) {
            while (reader.next()) {
                loop.vote(reader.ballot());
            }
        }
        return new Result(loop.ballots, loop.board(), loop.trending, loop.eliminated);
    }

    void vote(Ballot ballot) {
        List<Long> supporters = voters.get(ballot.contestant());
        Long phone = ballot.phone();
        if (voters.size() == 1) {
            tally(Verdict.CLOSED);
        } else if (phone == Ballot.NO_PHONE) {
            tally(Verdict.PHONE);
        } else if (supporters == null) {
            tally(Verdict.CONTESTANT);
        } else if (votes.putIfAbsent(phone, ballot.contestant()) != null) {
            tally(Verdict.DUPLICATE);
        } else {
            supporters.add(phone);
            count(ballot.contestant());
        }
    }

    List<Score> board() {
        return voters.entrySet().stream()
                .map(entry -> new Score(entry.getKey(), entry.getValue().size()))
                .sorted(Score.BEST_FIRST)
                .toList();
    }

    private void count(int contestant) {
        long accepted = tally(Verdict.ACCEPTED);
        group.merge(contestant, 1, Integer::sum);
        if (accepted % Rules.DEFAULT.trendEvery() == 0) {
            trending.clear();
            group.entrySet().stream()
                    .filter(entry -> voters.containsKey(entry.getKey()))
                    .map(entry -> new Score(entry.getKey(), entry.getValue()))
                    .sorted(Score.BEST_FIRST)
                    .limit(3)
                    .forEach(score -> trending.add(score.contestant()));
            group.clear();
        }
        if (accepted % Rules.DEFAULT.eliminateEvery() == 0) {
            Integer lowest = board().get(voters.size() - 1).contestant();
            requireNonNull(voters.remove(lowest)).forEach(votes::remove);
            trending.remove(lowest);
            eliminated.add(lowest);
        }
    }

    private long tally(Verdict verdict) {
        return ballots.merge(verdict, 1L, Long::sum);
    }
}
