package dev.weir.leaderboard;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;

/**
 * How a contest stands at one moment.
 *
 * @param ballots how many have had each verdict; one that none has had may be left out
 * @param board those still in, best first
 * @param trending up to three, best first
 * @param eliminated those who were eliminated or withdrew, in the order that they went
 */
public record Result(Map<Verdict, Long> ballots, List<Score> board, List<Integer> trending, List<Integer> eliminated) {
    public long count(Verdict verdict) {
        return ballots.getOrDefault(verdict, 0L);
    }

    /** All ballots, accepted or not. */
    public long total() {
        return ballots.values().stream().mapToLong(Long::longValue).sum();
    }

    public OptionalInt winner() {
        return board.size() == 1 ? OptionalInt.of(board.get(0).contestant()) : OptionalInt.empty();
    }

    /** One line of JSON. It holds only numbers and fixed names, so nothing needs escaping. */
    public String toJson() {
        StringJoiner rejected = new StringJoiner(", ", "{", "}");
        for (Verdict verdict : Verdict.values()) {
            if (verdict != Verdict.ACCEPTED) {
                rejected.add("\"" + verdict.name().toLowerCase(Locale.ROOT) + "\": " + count(verdict));
            }
        }
        StringJoiner scores = new StringJoiner(", ", "[", "]");
        for (Score score : board) {
            scores.add("{\"contestant\": " + score.contestant() + ", \"votes\": " + score.votes() + "}");
        }
        return new StringJoiner(", ", "{", "}")
                .add("\"accepted\": " + count(Verdict.ACCEPTED))
                .add("\"rejected\": " + rejected)
                .add("\"board\": " + scores)
                .add("\"trending\": " + trending)
                .add("\"eliminated\": " + eliminated)
                .add("\"winner\": " + (winner().isPresent() ? winner().getAsInt() : "null"))
                .toString();
    }
}
