package dev.weir.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. With no arguments it runs every workload as it comes. */
@Command(name = "benchmarks/run", description = "Times Weir beside its peers.", subcommands = LeaderboardWorkload.class)
public final class Benchmarks {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Benchmarks() {}

    public static void main(String[] args) {
        CommandLine benchmarks = new CommandLine(new Benchmarks())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("benchmarks: " + failure.getMessage());
                    return 1;
                });
        if (args.length > 0) {
            System.exit(benchmarks.execute(args));
        }
        System.exit(benchmarks.getSubcommands().keySet().stream()
                .mapToInt(benchmarks::execute)
                .max()
                .orElse(0));
    }
}
