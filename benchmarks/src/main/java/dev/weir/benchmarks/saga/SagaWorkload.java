package dev.weir.benchmarks.saga;

import dev.weir.benchmarks.harness.Check;
import dev.weir.benchmarks.harness.Entrant;
import dev.weir.benchmarks.harness.Jar;
import dev.weir.benchmarks.harness.Main;
import dev.weir.benchmarks.harness.Panel;
import dev.weir.benchmarks.harness.Plan;
import dev.weir.benchmarks.harness.Setting;
import dev.weir.benchmarks.harness.Target;
import dev.weir.benchmarks.leaderboard.LeaderboardWorkload;
import java.util.List;
import java.util.Locale;

/** The saga on Weir and on DBOS. */
public final class SagaWorkload {
    /** For each of Weir's units. It is the default. */
    static final int WORKERS = 16;

    /** How many sagas DBOS runs at once. */
    private static final int THREADS = 16;

    private SagaWorkload() {}

    public static Plan plan(Setting setting) {
        int warmUp = setting.sized(30_000);
        int sagas = setting.sized(60_000);
        Entrant weir = Entrant.of(
                        "weir",
                        "Weir",
                        Main.of(WeirSaga.class, warmUp, sagas),
                        Check.equalTo(() -> Shop.expected(warmUp + sagas)))
                .surviving("each attempt and each result")
                .differing(String.format(
                        Locale.ROOT, "%,d sagas, after %,d to warm up; %d workers to a unit", sagas, warmUp, WORKERS));
        int fewToWarm = setting.sized(1_500);
        int few = setting.sized(2_000);
        Main onDbos = Main.of(Jar.DBOS, "dev.weir.benchmarks.dbos.DbosSaga", fewToWarm, few, THREADS);
        Entrant dbos = Entrant.of(
                        "dbos", "DBOS 1.1 on PostgreSQL", onDbos, Check.equalTo(() -> Shop.expected(fewToWarm + few)))
                .beside(LeaderboardWorkload.POSTGRES)
                .surviving("each step's result")
                .differing(String.format(
                        Locale.ROOT,
                        "a shorter input: %,d sagas, after %,d to warm up; %d at once; the server shares the cores",
                        few,
                        fewToWarm,
                        THREADS));
        List<Entrant> entrants = List.of(weir, dbos);
        String method =
                "Each saga reserves, charges and ships, in no order among sagas. One shipment in ten fails, and then"
                        + " the charge is refunded and the reservation released. The calls are instant, so the engine alone is"
                        + " timed. Every order must end shipped or wholly undone, with its calls in turn.";
        Target target = Target.atLeast(50, "Sagas a second, to DBOS", weir.figure(Shop.RATE), dbos.figure(Shop.RATE));
        return new Plan(
                "saga",
                method,
                Plan.Input.NONE,
                entrants,
                List.of(target),
                List.of(Panel.of("Saga", Shop.RATE, entrants)));
    }
}
