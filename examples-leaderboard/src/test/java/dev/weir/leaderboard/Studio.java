package dev.weir.leaderboard;

import dev.weir.engine.Engine;
import dev.weir.testkit.TestEngine;
import java.util.List;

/** A contest on the test engine. Closing it checks that its history is correct and finished. */
record Studio(TestEngine test, Rules rules) implements AutoCloseable {
    static Studio open(Rules rules) {
        TestEngine test = TestEngine.open(Leaderboard.composition(rules.mode()));
        test.engine().invoke(Leaderboard.OPEN, rules).outcome().join();
        return new Studio(test, rules);
    }

    Engine engine() {
        return test.engine();
    }

    Contest contest() {
        return new Contest(engine(), rules);
    }

    void vote(Ballot... ballots) {
        engine().submitAll(Leaderboard.INCOMING, List.of(ballots));
        engine().awaitIdle();
    }

    Result result() {
        return contest().result();
    }

    @Override
    public void close() {
        test.assertFinished();
    }
}
