package dev.weir.cli;

import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flag that every command takes. One that has a result takes {@link CommonOptions} instead. */
final class HelpOption {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;
}
