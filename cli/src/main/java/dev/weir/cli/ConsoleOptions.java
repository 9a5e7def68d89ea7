package dev.weir.cli;

import dev.weir.WeirException;
import dev.weir.engine.Engine;
import dev.weir.gateway.WebConsole;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags with which an example shows its engine in a browser. Without them, no web server is loaded. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ConsoleOptions {
    private static final int MAX_PORT = 65_535;

    @Option(names = "--console", description = "Shows the run in a browser, and goes on showing it until Ctrl-C.")
    boolean asked;

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    private @Nullable Integer port;

    @Option(names = "--console-port", paramLabel = "N", description = "The same, on this port instead of a free one.")
    void port(int port) {
        if (port < 0 || port > MAX_PORT) {
            throw new ParameterException(spec.commandLine(), "--console-port must be from 0 to 65535, not " + port);
        }
        this.port = port;
    }

    boolean isOn() {
        return asked || port != null;
    }

    /** Serves the console if it was asked for. Its address goes to standard error, apart from the result. */
    void show(Engine engine, Cleanup cleanup) {
        if (isOn()) {
            WebConsole console =
                    cleanup.open(() -> WebConsole.show(engine, port == null ? 0 : port), WebConsole::close);
            spec.commandLine().getErr().println("console on " + console.uri() + " until Ctrl-C");
        }
    }

    /** If the console is shown, gives the result now and never returns: a signal ends the process. */
    void stayOpen(Runnable giveResult) {
        if (isOn()) {
            giveResult.run();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new WeirException("The command was interrupted.", interrupt);
            }
        }
    }
}
