package dev.weir.cli;

import dev.weir.emergency.Drill;
import dev.weir.emergency.Figures;
import dev.weir.emergency.Plan;
import dev.weir.engine.StoreLocation;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code weir emergency}. */
@Command(
        name = "emergency",
        sortOptions = false,
        description = "Overloads a route service, and shows what police, fire and the public get.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class EmergencyCommand implements Runnable {
    private static final int MAX_LOAD = 1_000;
    private static final int MAX_SECONDS = 3_600;
    private static final double LEAST = 0.01;

    @Option(names = "--load", paramLabel = "N", description = "The rate of requests, as a multiple of capacity (10).")
    double load = 10;

    @Option(names = "--seconds", paramLabel = "N", description = "How long requests are offered (10).")
    double seconds = 10;

    @Option(names = "--no-shedding", description = "Requires both answers for everybody, so that all wait their turn.")
    boolean noShedding;

    @Option(names = "--history", paramLabel = "FILE", description = "Writes the run's history, for \"weir check\".")
    @Nullable
    Path history;

    @Mixin
    ConsoleOptions console = new ConsoleOptions();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        checkRange("--load", load, MAX_LOAD);
        checkRange("--seconds", seconds, MAX_SECONDS);
        Plan plan = new Plan(load, Duration.ofMillis(Math.round(seconds * 1000)), !noShedding);
        StoreOptions store = new StoreOptions();
        store.history = history;
        FiguresText text = new FiguresText(plan, Terminal.isPresent() ? Terminal.current() : Terminal.PIPE);
        PrintWriter out = spec.commandLine().getOut();
        Figures figures;
        try (Cleanup cleanup = new Cleanup()) {
            StoreLocation location = store.location(cleanup);
            Drill drill = cleanup.open(() -> new Drill(plan, location, store.engineOptions()), Drill::close);
            console.show(drill.engine(), cleanup);
            if (!common.json && !console.isOn() && Terminal.isPresent()) {
                cleanup.open(() -> LiveView.start(out, () -> text.frame(drill.progress())), LiveView::close);
            }
            figures = drill.run();
            console.stayOpen(() -> print(plan, figures, text));
        }
        print(plan, figures, text);
    }

    private void print(Plan plan, Figures figures, FiguresText text) {
        PrintWriter out = spec.commandLine().getOut();
        (common.json ? List.of(FiguresJson.of(plan, figures)) : text.result(figures)).forEach(out::println);
    }

    private void checkRange(String flag, double value, int most) {
        if (!(value >= LEAST && value <= most)) {
            throw new ParameterException(
                    spec.commandLine(),
                    BoardText.format("%s must be from %s to %,d, not %s", flag, LEAST, most, value));
        }
    }
}
