package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import dev.weir.WeirException;
import dev.weir.assistedliving.Clinic;
import dev.weir.assistedliving.Plot;
import dev.weir.assistedliving.Report;
import dev.weir.assistedliving.export.DateOrder;
import dev.weir.assistedliving.export.Export;
import dev.weir.assistedliving.export.Unit;
import dev.weir.engine.StoreLocation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir assisted-living}. */
@Command(
        name = "assisted-living",
        sortOptions = false,
        description = "Watches a patient's glucose, and alerts a physician. It is an example, and no medical device.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AssistedLivingCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description =
                    "Readings to replay: times and values, or an export of Dexcom Clarity or LibreView; - is standard input. Without it, the story of Emily is told.")
    @Nullable
    Path file;

    @Option(names = "--unit", paramLabel = "UNIT", description = "mg/dL or mmol/L, if the header does not say.")
    @Nullable
    String unit;

    @Option(
            names = "--dates",
            paramLabel = "ORDER",
            description = "day-first or month-first, if the file does not settle it.")
    @Nullable
    String dates;

    @Mixin
    StoreOptions store;

    @Option(names = "--svg", paramLabel = "OUT", description = "Plots the trace with its episodes and alerts.")
    @Nullable
    Path svg;

    @Mixin
    ConsoleOptions console = new ConsoleOptions();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        checkFiles();
        Export export = read(choice("--unit", unit, Unit.values()), choice("--dates", dates, DateOrder.values()));
        Report report;
        try (Cleanup cleanup = new Cleanup()) {
            StoreLocation location = store.location(cleanup);
            Clinic clinic = cleanup.open(() -> Clinic.open(location, store.engineOptions()), Clinic::close);
            console.show(clinic.engine(), cleanup);
            report = export == null ? clinic.tellStory() : clinic.replay(export, this::warn);
            console.stayOpen(() -> present(report, export));
        }
        present(report, export);
    }

    private void present(Report report, @Nullable Export export) {
        ReportText text = new ReportText(report, Terminal.isPresent() ? Terminal.current() : Terminal.PIPE);
        PrintWriter out = spec.commandLine().getOut();
        if (common.json) {
            out.println(ReportJson.of(report, export));
        } else {
            (export == null ? text.timeline() : text.summary(export.skipped().size())).forEach(out::println);
        }
        if (svg != null) {
            write(svg, Plot.svg(report, export == null ? Unit.MG_PER_DL : export.unit()));
        }
    }

    private @Nullable Export read(@Nullable Unit unit, @Nullable DateOrder dates) {
        if (file == null) {
            if (unit != null || dates != null) {
                throw mistake("--unit and --dates describe a file, and none is named");
            }
            return null;
        }
        Export export = file.toString().equals("-")
                ? Export.read(System.in, "standard input", unit, dates)
                : Export.read(file, unit, dates);
        export.skipped().forEach(this::warn);
        return export;
    }

    private <T> @Nullable T choice(String flag, @Nullable String word, T[] choices) {
        if (word == null) {
            return null;
        }
        return Stream.of(choices)
                .filter(choice -> choice.toString().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> mistake(flag + " must be "
                        + Stream.of(choices).map(Object::toString).collect(joining(" or ")) + ", not \"" + word
                        + "\""));
    }

    private void checkFiles() {
        if (isSame(file, svg) || isSame(file, store.history) || isSame(svg, store.history)) {
            throw mistake("The readings, --svg and --history each need a file of their own");
        }
    }

    private static boolean isSame(@Nullable Path one, @Nullable Path other) {
        try {
            return one != null
                    && other != null
                    && Files.isSameFile(
                            one.toAbsolutePath().normalize(),
                            other.toAbsolutePath().normalize());
        } catch (IOException oneIsMissing) {
            return false;
        }
    }

    private static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw new WeirException("Cannot write " + file + ": " + CheckCommand.cause(failure) + ".", failure);
        }
    }

    private void warn(String sentence) {
        Failures.say(spec.commandLine().getErr(), sentence);
    }

    private ParameterException mistake(String problem) {
        return new ParameterException(spec.commandLine(), problem);
    }
}
