package dev.weir.leaderboard;

import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import java.time.Instant;
import java.util.List;

/** A contest in memory, with its engine in reach. */
record Studio(Engine engine, Contest contest) implements AutoCloseable {
    static Studio open(Rules rules) {
        return open(rules, Engine.inMemory(Leaderboard.composition(rules.mode())));
    }

    /** One whose clock the test turns. */
    static Studio openAt(Instant start, Rules rules) {
        Engine engine = Engine.inMemory(
                Leaderboard.composition(rules.mode()), Options.defaults().followInputTime());
        engine.advanceTo(start);
        engine.awaitIdle();
        return open(rules, engine);
    }

    private static Studio open(Rules rules, Engine engine) {
        engine.invoke(Leaderboard.OPEN, rules).outcome().join();
        return new Studio(engine, new Contest(engine, rules));
    }

    void vote(Ballot... ballots) {
        engine.submitAll(Leaderboard.INCOMING, List.of(ballots));
        engine.awaitIdle();
    }

    Result result() {
        return contest.result();
    }

    @Override
    public void close() {
        contest.close();
    }
}
