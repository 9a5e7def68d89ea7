package dev.weir.gateway.queries;

import dev.weir.engine.Engine;
import dev.weir.gateway.http.Arguments;
import dev.weir.gateway.http.Rejection;
import dev.weir.gateway.remote.Outbound;
import dev.weir.gateway.remote.ServiceLink;
import dev.weir.query.Catalog;
import dev.weir.query.EventQueries;
import dev.weir.query.Feed;
import dev.weir.query.Report;
import dev.weir.query.SmartService;
import dev.weir.query.server.ServedQueries;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Keeps one link to each remote service that a query reads, or has lately. It goes by the catalog alone, so a start
 * after a crash is the same as any change.
 */
final class RemoteServices {
    /** A service's name, in lower case. */
    private record Key(String thing, String service) {}

    private static final int MAX_REMOTE = 1_000;
    private static final int STOP_SECONDS = 5;

    private final Engine engine;
    private final ServedQueries served;
    private final Outbound outbound;
    private final Duration grace;
    private final Consumer<String> log;
    private final Map<Key, ServiceLink> links = new ConcurrentHashMap<>();
    private final Map<Key, Long> lastWanted = new HashMap<>();
    private boolean isClosed;

    RemoteServices(Engine engine, ServedQueries served, Outbound outbound, Duration grace, Consumer<String> log) {
        this.engine = engine;
        this.served = served;
        this.outbound = outbound;
        this.grace = grace;
        this.log = log;
    }

    Optional<ServiceLink> link(SmartService service) {
        return Optional.ofNullable(links.get(key(service)));
    }

    /** Refuses a remote service that could never be reached, or is one too many. */
    void requireAcceptable(SmartService service, Feed.Remote feed) {
        URI url = URI.create(feed.url());
        if (!List.of("http", "https").contains(url.getScheme()) || url.getUserInfo() != null) {
            throw Arguments.mistake("url", "must be a URL such as http://localhost:9000, with no user.");
        }
        outbound.requireAllowed(url);
        long others = served.remote().stream()
                .filter(other -> !key(other.service()).equals(key(service)))
                .count();
        if (others >= MAX_REMOTE) {
            throw new Rejection(409, "The server has its limit of 1,000 remote services; remove one first.");
        }
    }

    synchronized void tend() {
        if (isClosed) {
            return;
        }
        Set<Key> gone = new HashSet<>(links.keySet());
        for (Catalog.Signal signal : served.remote()) {
            gone.remove(key(signal.service()));
            tend(signal);
        }
        gone.forEach(this::drop);
    }

    synchronized void close() {
        isClosed = true;
        CompletableFuture.allOf(links.values().stream().map(ServiceLink::stop).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private void tend(Catalog.Signal signal) {
        Key name = key(signal.service());
        URI url = URI.create(((Feed.Remote) signal.service().feed()).url());
        long now = System.nanoTime();
        ServiceLink link = links.get(name);
        if (link != null && (!link.url().equals(url) || (signal.queries() == 0 && hasLingered(name, now)))) {
            drop(name);
        }
        if (signal.queries() > 0) {
            lastWanted.put(name, now);
            links.computeIfAbsent(name, same -> new ServiceLink(engine, outbound, signal.service(), url, log));
        }
        if (signal.state()) {
            link(signal.service()).ifPresentOrElse(open -> open.lapseAfter(grace), () -> lapse(name));
        }
    }

    private boolean hasLingered(Key name, long now) {
        return now - lastWanted.getOrDefault(name, now) > grace.toNanos();
    }

    /** Nobody listens to the service, so the next query must not take its last word for the present state. */
    private void lapse(Key name) {
        engine.submit(EventQueries.REPORTS, new Report(name.thing(), name.service(), false))
                .outcome()
                .join();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The link is silent at once, and the rest is a courtesy.
    private void drop(Key name) {
        lastWanted.remove(name);
        Optional.ofNullable(links.remove(name)).ifPresent(ServiceLink::stop);
    }

    private static Key key(SmartService service) {
        return new Key(service.thing().toLowerCase(Locale.ROOT), service.name().toLowerCase(Locale.ROOT));
    }
}
