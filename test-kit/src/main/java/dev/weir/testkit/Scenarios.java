package dev.weir.testkit;

import dev.weir.Composition;
import dev.weir.Program;
import dev.weir.Signal;
import dev.weir.Source;
import dev.weir.graph.Graph;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Arbitraries for jqwik, which must be on the test's class path. Give {@link #of} the kinds of action to mix:
 *
 * <pre>{@code
 * Scenarios.of(Scenarios.submissions(ORDERS, orders), Scenarios.holds(shop), Scenarios.crashes())
 * }</pre>
 */
@SuppressWarnings("exports") // Only users of this class need jqwik.
public final class Scenarios {
    private static final int MOST_ACTIONS = 40;

    private Scenarios() {}

    /** Up to 40 actions, each kind equally likely. Name a kind twice to make it twice as likely. */
    @SafeVarargs
    public static Arbitrary<Scenario> of(Arbitrary<Scenario.Action>... kinds) {
        List<Arbitrary<? extends Scenario.Action>> all = new ArrayList<>();
        for (Arbitrary<Scenario.Action> kind : kinds) {
            all.add(kind);
        }
        return Arbitraries.<Scenario.Action>oneOf(all)
                .list()
                .ofMaxSize(MOST_ACTIONS)
                .map(Scenario::new);
    }

    public static <T> Arbitrary<Scenario.Action> submissions(Source<T> stream, Arbitrary<T> values) {
        return values.map(value -> new Scenario.Action(
                "submit " + value + " to " + stream, test -> test.engine().submit(stream, value)));
    }

    public static <I> Arbitrary<Scenario.Action> invocations(Program<I> program, Arbitrary<I> inputs) {
        return inputs.map(input -> new Scenario.Action(
                "invoke " + program + " with " + input, test -> test.engine().invoke(program, input)));
    }

    public static <S> Arbitrary<Scenario.Action> signals(
            Signal<S> signal, Arbitrary<String> keys, Arbitrary<S> payloads) {
        return Combinators.combine(keys, payloads)
                .as((key, payload) -> new Scenario.Action(
                        "signal " + signal + " for " + key + " with " + payload,
                        test -> test.engine().signal(signal, key, payload).join()));
    }

    /** Lets up to this much time pass. */
    public static Arbitrary<Scenario.Action> delays(Duration longest) {
        return Arbitraries.longs()
                .between(0, longest.toMillis())
                .map(Duration::ofMillis)
                .map(time -> new Scenario.Action("advance " + time, test -> test.advance(time)));
    }

    /** Holds or releases one of the composition's units. */
    public static Arbitrary<Scenario.Action> holds(Composition composition) {
        List<Scenario.Action> actions = new ArrayList<>();
        ((Graph) composition).units().forEach(unit -> {
            actions.add(new Scenario.Action("release " + unit, test -> test.release(unit.name())));
            actions.add(new Scenario.Action("hold " + unit, test -> test.hold(unit.name())));
        });
        return Arbitraries.of(actions);
    }

    /** Crashes the engine and opens it again. */
    public static Arbitrary<Scenario.Action> crashes() {
        return Arbitraries.just(new Scenario.Action("crash and reopen", TestEngine::reopen));
    }
}
