package dev.weir.cli;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags of every command that has a result, and of its subcommands. */
final class CommonOptions {
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Prints the result as JSON.")
    boolean json;

    @Mixin
    HelpOption help = new HelpOption();
}
