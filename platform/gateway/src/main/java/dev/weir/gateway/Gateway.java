package dev.weir.gateway;

import dev.weir.WeirException;
import dev.weir.engine.StoreLocation;
import dev.weir.gateway.auth.Caller;
import dev.weir.gateway.auth.Credential;
import dev.weir.gateway.auth.Edge;
import dev.weir.gateway.auth.Tokens;
import dev.weir.gateway.client.Login;
import dev.weir.gateway.client.StreamPolicies;
import dev.weir.gateway.client.Trust;
import dev.weir.gateway.console.ConsoleRoutes;
import dev.weir.gateway.console.Latencies;
import dev.weir.gateway.devices.Access;
import dev.weir.gateway.devices.Devices;
import dev.weir.gateway.devices.coap.CoapService;
import dev.weir.gateway.devices.mqtt.Broker;
import dev.weir.gateway.files.TopologyFile;
import dev.weir.gateway.http.Limits;
import dev.weir.gateway.http.Route;
import dev.weir.gateway.http.WebServer;
import dev.weir.gateway.peers.PeerRoutes;
import dev.weir.gateway.peers.Pool;
import dev.weir.gateway.policy.Policies;
import dev.weir.gateway.queries.QueryService;
import dev.weir.gateway.remote.Links;
import dev.weir.gateway.remote.Notes;
import dev.weir.gateway.remote.Outbound;
import dev.weir.gateway.routes.Routes;
import dev.weir.gateway.routes.StreamNames;
import dev.weir.gateway.streams.Publisher;
import dev.weir.gateway.streams.Readers;
import dev.weir.host.Location;
import dev.weir.query.Catalog;
import dev.weir.query.EventQueries;
import dev.weir.query.Queries;
import dev.weir.topology.Platform;
import dev.weir.topology.server.ServedPlatform;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A platform of topologies, served on loopback unless it is secured and told otherwise.
 *
 * <pre>{@code
 * try (Gateway gateway = Gateway.builder().port(0).open(Platform.builder(), StoreLocation.memory())) {
 *     System.out.println(gateway.uri());
 * }
 * }</pre>
 *
 * <p>One event loop owns every connection and reader. Whatever may wait for the engine runs on a worker.
 */
public final class Gateway implements AutoCloseable {
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(3);

    /** How a gateway runs. */
    public static final class Builder {
        private final List<Login> logins = new ArrayList<>();
        private String host = Edge.OPEN.host();
        private @Nullable Security security;
        private Trust trust = Trust.system();
        private int port = 8080;
        private int connections = 10_000;
        private Duration idle = Duration.ofSeconds(60);
        private Duration patience = Duration.ofSeconds(10);
        private EventQueries queries = EventQueries.defaults();
        private Duration grace = Duration.ofSeconds(30);
        private Consumer<String> log = line -> {};

        private Builder() {}

        /** 127.0.0.1 unless set. Any host beyond loopback needs {@link #secure}, with TLS or a proxy. */
        public Builder host(String host) {
            this.host = host.replaceAll("^\\[(.*)]$", "$1");
            return this;
        }

        /** Asks every caller for a token. Without it, whoever can connect may do anything. */
        public Builder secure(Security security) {
            this.security = security;
            return this;
        }

        /** How remote streams and migrations reach a server that asks for a token. Its host must be allowed too. */
        public Builder link(Login login) {
            logins.add(login);
            return this;
        }

        /** Whose certificates it believes when it calls other servers, webhooks and its issuer. */
        public Builder trust(Trust trust) {
            this.trust = trust;
            return this;
        }

        /** 8080 unless set. With 0, any that is free. */
        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** The most connections at once: 10,000 unless set. */
        public Builder maxConnections(int connections) {
            this.connections = connections;
            return this;
        }

        /** How long a connection may be silent, and a body may take to arrive: a minute unless set. */
        public Builder idleTimeout(Duration idle) {
            this.idle = idle;
            return this;
        }

        /** How long a reader may leave its entries untaken before it is cut off, and a peer be silent: ten seconds unless set. */
        public Builder readerPatience(Duration patience) {
            this.patience = patience;
            return this;
        }

        /** The patience and handlers of the catalog's queries. An extension of the platform declares the handlers. */
        public Builder queries(EventQueries queries) {
            this.queries = queries;
            return this;
        }

        /**
         * How long an ad-hoc query waits for a reader, a remote service's connection for another query, and its signal
         * for the service to come back: 30 seconds unless set.
         */
        public Builder queryGrace(Duration grace) {
            this.grace = grace;
            return this;
        }

        /** Takes a line whenever a link is held up or Weir has a fault, on any thread. */
        public Builder log(Consumer<String> log) {
            this.log = log;
            return this;
        }

        /**
         * Opens the platform, resumes its links, and listens.
         *
         * @throws WeirException if the host needs more security, or the keys, the store or the port cannot be had
         */
        public Gateway open(Platform.Builder platform, StoreLocation location) {
            Deque<Runnable> closers = new ArrayDeque<>();
            try {
                Edge edge = Security.open(host, security, trust, log);
                Tokens tokens = edge.tokens();
                if (tokens != null) {
                    closers.push(tokens::close);
                }
                Location store = (Location) location;
                ServedPlatform.hide(platform, secrets(store));
                Policies policies = new Policies(store.writesPlainText());
                Devices devices = new Devices(new Access(policies));
                QueryService events = new QueryService(queries, grace, log);
                Latencies latencies = new Latencies();
                platform.extend(policies).extend(events).extend(latencies);
                Pool pool = new Pool();
                ServedPlatform.withPeers(platform, pool);
                return new Gateway(
                        this,
                        edge,
                        (ServedPlatform)
                                platform.extend(Notes.EXTENSION).extend(devices).open(location),
                        policies,
                        devices,
                        events,
                        pool,
                        latencies,
                        closers);
            } catch (RuntimeException failure) {
                closeAll(closers);
                throw failure;
            }
        }

        /** They often lie beside a topology, where whoever may deploy could otherwise replay them. */
        private List<Path> secrets(Location store) {
            List<Path> files = new ArrayList<>(security == null ? List.of() : security.secrets());
            if (store.cipher() instanceof StoreKey key) {
                files.addAll(key.files());
            }
            logins.forEach(login -> files.addAll(Credential.of(login).files()));
            return files;
        }
    }

    private final Deque<Runnable> closers;
    private final ServedPlatform platform;
    private final Links links;
    private final Policies policies;
    private final List<Route> routes;
    private final URI uri;
    private final Devices devices;
    private final QueryService events;
    private final Builder settings;
    private final Edge edge;
    private final Context loop;
    private final Set<String> protocols = new HashSet<>();

    private Gateway(
            Builder settings,
            Edge edge,
            ServedPlatform platform,
            Policies policies,
            Devices devices,
            QueryService events,
            Pool pool,
            Latencies latencies,
            Deque<Runnable> closers) {
        this.closers = closers;
        this.platform = platform;
        closers.push(platform::close);
        this.policies = policies;
        closers.push(policies::close);
        this.devices = devices;
        this.settings = settings;
        this.edge = edge.telling((caller, what, reason) -> policies.deny(caller, "enter", what, reason));
        devices.start(platform);
        closers.push(devices::close);
        Notes notes = new Notes(platform.engine());
        String identity = notes.identity();
        Vertx vertx = Vertx.vertx(options());
        closers.push(() -> vertx.close().await());
        loop = vertx.getOrCreateContext();
        Publisher publisher = new Publisher(platform);
        closers.push(publisher::close);
        Outbound outbound = new Outbound(loop, platform::allows, settings.logins, settings.trust);
        links = new Links(platform, policies, outbound, notes, identity, settings.log);
        closers.push(links::close);
        Readers readers = new Readers(platform, policies, loop, settings.patience, settings.idle.dividedBy(3));
        ConsoleRoutes console = ConsoleRoutes.of(platform, policies, latencies);
        closers.push(console::close);
        this.events = events;
        List<Route> queries = events.start(platform.engine(), policies, readers, links.hooks(), outbound);
        closers.push(events::close);
        PeerRoutes peers = new PeerRoutes(platform, pool, policies, loop, settings.patience, settings.log);
        routes = Routes.table(
                platform, policies, publisher, readers, links, console, devices, queries, peers.routes(), identity);
        WebServer web = new WebServer(
                loop, routes, identity, this.edge, new Limits(settings.connections, settings.idle), settings.log);
        policies.cutOff();
        HttpServer server = listen(loop, web, settings.port);
        closers.push(() -> on(loop, () -> {
            readers.stop();
            peers.stop();
            return server.shutdown(LAST_ANSWERS);
        }));
        uri = edge.uri("http", server.actualPort());
        closers.push(links.migrations()::stopWaiting);
        links.start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Where it listens, such as {@code http://127.0.0.1:8080}. */
    public URI uri() {
        return uri;
    }

    /** What it serves. It is closed with the gateway. */
    public Platform platform() {
        return platform;
    }

    /** The catalog that it serves. Calls from Java pass no check of scopes, streams or hosts. */
    public Catalog catalog() {
        return events.catalog();
    }

    /** The queries on that catalog. */
    public Queries queries() {
        return events.queries();
    }

    /** Owners and grantees, with the server's own right to read and change them all. */
    public StreamPolicies policies() {
        return policies.of(Caller.local("java", "server"));
    }

    /** As {@link Platform#deploy}, and gives the remote streams that it binds a moment to connect. */
    public String deploy(String topology) {
        String id = platform.deploy(new StreamNames(uri.getPort()).inTopology(topology));
        links.settle();
        return id;
    }

    /**
     * Deploys the topology that a server is started with, unless it is still there from a start with the same text and
     * scripts. So live changes to it outlast a restart, until the file itself changes.
     *
     * @param directory where the platform finds its scripts
     */
    public void startWith(Path topology, Path directory) {
        TopologyFile file = TopologyFile.read(topology);
        Notes notes = new Notes(platform.engine());
        String version = file.version(directory);
        boolean isThere = platform.topologies().keySet().stream()
                .anyMatch(id -> notes.startedWith(id).equals(version));
        if (isThere) {
            links.settle();
        } else {
            notes.startWith(file.naming(() -> deploy(file.text())), version);
        }
    }

    /** Replaces the rules by which devices' messages become items, and puts the rows of the tables that come with them. */
    public void normalise(String rules) {
        devices.normalise(rules);
    }

    /**
     * Serves MQTT 3.1.1 and 5 as well, and gives the address. With 0, on any port that is free. Deploy first what must
     * see every message, since devices come back at once.
     *
     * @throws WeirException if the port cannot be had
     */
    public synchronized URI serveMqtt(int port) {
        requireUnserved("mqtt");
        Broker broker = new Broker(loop, devices.parts(), edge, settings.connections, settings.patience, settings.log);
        int actual = listen(loop, () -> broker.listen(port), port);
        closers.push(() -> on(loop, broker::stop));
        return served("mqtt", actual);
    }

    /** Serves CoAP as well, as {@link #serveMqtt} does MQTT. */
    public synchronized URI serveCoap(int port) {
        requireUnserved("coap");
        try {
            CoapService service =
                    new CoapService(devices.parts(), edge, port, settings.patience, settings.idle.multipliedBy(2));
            closers.push(service::close);
            return served("coap", service.port());
        } catch (IOException failure) {
            throw unavailable(port, failure);
        }
    }

    /** Tells each reader its position, answers the requests under way, and closes the platform. */
    @Override
    public synchronized void close() {
        closeAll(closers);
    }

    List<Route> routes() {
        return routes;
    }

    /** Takes every step, even if one fails. */
    static void closeAll(Deque<Runnable> closers) {
        Runnable closer = closers.poll();
        if (closer != null) {
            try {
                closer.run();
            } finally {
                closeAll(closers);
            }
        }
    }

    static VertxOptions options() {
        return new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setBlockedThreadCheckIntervalUnit(TimeUnit.DAYS)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false));
    }

    static HttpServer listen(Context loop, WebServer web, int port) {
        return listen(loop, () -> web.listen(port), port);
    }

    private static <T> T listen(Context loop, Supplier<Future<T>> listening, int port) {
        try {
            return on(loop, listening);
        } catch (CompletionException failure) {
            throw unavailable(port, Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    private static WeirException unavailable(int port, Throwable cause) {
        String why = cause instanceof BindException ? cause.getMessage() : String.valueOf(cause);
        return new WeirException(
                "Port " + port + " cannot be had (" + why + "); stop what uses it, or choose another.", cause);
    }

    private void requireUnserved(String protocol) {
        if (closers.isEmpty() || protocols.contains(protocol)) {
            throw new IllegalStateException("The gateway is closed, or serves " + protocol + " already.");
        }
    }

    private URI served(String protocol, int port) {
        protocols.add(protocol);
        return edge.uri(protocol, port);
    }

    /** Does something on the event loop, and waits for it. */
    private static <T> T on(Context loop, Supplier<Future<T>> action) {
        Promise<Void> turn = Promise.promise();
        Future<T> result = turn.future().compose(started -> action.get());
        loop.runOnContext(turn::complete);
        return result.toCompletionStage().toCompletableFuture().join();
    }
}
