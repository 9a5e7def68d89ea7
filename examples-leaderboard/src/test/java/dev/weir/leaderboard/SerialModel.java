package dev.weir.leaderboard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rules, one step at a time and as simply as they can be put. Everything is derived from the standing votes. */
final class SerialModel {
    final Map<Long, Integer> standing = new HashMap<>();
    private final Rules rules;
    private final Map<Verdict, Long> verdicts = new HashMap<>();
    private final List<Integer> accepted = new ArrayList<>();
    private final List<Integer> gone = new ArrayList<>();
    private List<Integer> trending = List.of();

    SerialModel(Rules rules) {
        this.rules = rules;
    }

    void vote(Ballot ballot) {
        Verdict verdict = judge(ballot);
        verdicts.merge(verdict, 1L, Long::sum);
        if (verdict != Verdict.ACCEPTED) {
            return;
        }
        standing.put(ballot.phone(), ballot.contestant());
        accepted.add(ballot.contestant());
        if (accepted.size() % rules.trendEvery() == 0) {
            List<Integer> group = accepted.subList(accepted.size() - rules.trendEvery(), accepted.size());
            trending = ranked(group).stream()
                    .filter(score -> score.votes() > 0)
                    .limit(3)
                    .map(Score::contestant)
                    .toList();
        }
        if (accepted.size() % rules.eliminateEvery() == 0) {
            remove(result().board().get(running().size() - 1).contestant());
        }
    }

    void remove(int contestant) {
        gone.add(contestant);
        standing.values().removeIf(choice -> choice == contestant);
        trending = trending.stream().filter(running()::contains).toList();
    }

    List<Integer> running() {
        return IntStream.rangeClosed(1, rules.contestants())
                .boxed()
                .filter(number -> !gone.contains(number))
                .toList();
    }

    Result result() {
        return new Result(verdicts, ranked(List.copyOf(standing.values())), trending, gone);
    }

    private Verdict judge(Ballot ballot) {
        if (running().size() == 1) {
            return Verdict.CLOSED;
        }
        if (ballot.phone() < 0) {
            return Verdict.PHONE;
        }
        if (!running().contains(ballot.contestant())) {
            return Verdict.CONTESTANT;
        }
        return standing.containsKey(ballot.phone()) ? Verdict.DUPLICATE : Verdict.ACCEPTED;
    }

    /** The sort is stable, so equals stay in the order of their numbers. */
    private List<Score> ranked(List<Integer> choices) {
        return running().stream()
                .map(number -> new Score(number, Collections.frequency(choices, number)))
                .sorted(Comparator.comparingInt(score -> -score.votes()))
                .toList();
    }
}
