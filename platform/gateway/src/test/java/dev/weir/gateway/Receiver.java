package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server for the gateway to call. A handler that throws drops the connection. */
final class Receiver implements AutoCloseable {
    record Response(int status, String body) {}

    interface Handler {
        Response handle(HttpExchange exchange, String body);
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    Receiver(Handler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            Response response = handler.handle(
                    exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = response.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
