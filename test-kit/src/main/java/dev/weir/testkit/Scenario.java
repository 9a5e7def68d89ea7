package dev.weir.testkit;

import java.util.List;
import java.util.function.Consumer;

/**
 * Things done to a test engine, one after another. {@link Scenarios} draws and shrinks them, and one prints as its
 * actions. It can be handed to {@link TestEngine#crashAtEveryStep}.
 */
public record Scenario(List<Action> actions) implements Consumer<TestEngine> {
    /** One thing done, with the words that a failing test shows for it. */
    public record Action(String description, Consumer<TestEngine> act) {
        @Override
        public String toString() {
            return description;
        }
    }

    public Scenario {
        actions = List.copyOf(actions);
    }

    /** Does each action, then releases every held unit and waits until the engine is idle. */
    @Override
    public void accept(TestEngine test) {
        actions.forEach(action -> action.act().accept(test));
        test.releaseAll();
        test.engine().awaitIdle();
    }
}
