package dev.weir.gateway.console;

import dev.weir.engine.Engine;
import dev.weir.gateway.http.Route;
import dev.weir.topology.Platform;
import java.util.List;
import java.util.stream.Stream;

/** The console's rows of the route table. Closing it stops its meters, and leaves the engine as it is. */
public final class ConsoleRoutes implements AutoCloseable {
    private final Subject subject;
    private final Monitoring monitoring;

    private ConsoleRoutes(Subject subject) {
        this.subject = subject;
        monitoring = new Monitoring(subject.engine());
    }

    public static ConsoleRoutes of(Engine engine) {
        return new ConsoleRoutes(new EngineSubject(engine));
    }

    public static ConsoleRoutes of(Platform platform) {
        return new ConsoleRoutes(new PlatformSubject(platform));
    }

    public List<Route> routes() {
        return Stream.of(
                        WebFiles.routes(),
                        monitoring.routes(),
                        new StatusRoutes(subject.engine(), subject::failedItems).routes(),
                        new FlowRoutes(subject, new Layouts()).routes(),
                        new TableRoutes(subject.engine()).routes(),
                        new CompositeRoutes(subject.engine()).routes())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void close() {
        monitoring.close();
    }
}
