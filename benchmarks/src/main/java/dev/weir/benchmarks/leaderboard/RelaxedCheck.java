package dev.weir.benchmarks.leaderboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.benchmarks.harness.Check;
import dev.weir.leaderboard.Rules;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A relaxed contest may eliminate late, and so end otherwise than the loop. This holds it to what it does promise. */
record RelaxedCheck(int votes, int contestants) implements Check {
    @Override
    public Optional<String> fault(String result) {
        JsonNode json;
        try {
            json = new ObjectMapper().readTree(result);
        } catch (JsonProcessingException unreadable) {
            return Optional.of("gave no JSON: " + result);
        }
        long accepted = json.path("accepted").asLong();
        long judged = accepted
                + json.path("rejected")
                        .valueStream()
                        .mapToLong(JsonNode::asLong)
                        .sum();
        long standing = json.path("board")
                .valueStream()
                .mapToLong(score -> score.path("votes").asLong())
                .sum();
        List<Integer> everyone = Stream.concat(
                        json.path("board").findValues("contestant").stream(),
                        json.path("eliminated").valueStream())
                .map(JsonNode::asInt)
                .sorted()
                .toList();
        long due = Math.min(contestants - 1, accepted / Rules.DEFAULT.eliminateEvery());
        if (judged != votes) {
            return Optional.of("judged " + judged + " ballots of " + votes);
        }
        if (json.path("eliminated").size() != due) {
            return Optional.of("eliminated " + json.path("eliminated").size() + " instead of " + due);
        }
        if (!everyone.equals(IntStream.rangeClosed(1, contestants).boxed().toList())) {
            return Optional.of("has contestants who are not either in or out: " + result);
        }
        if (standing > accepted || (due == 0 && standing != accepted)) {
            return Optional.of("has " + standing + " standing votes of " + accepted + " accepted");
        }
        return Optional.empty();
    }
}
