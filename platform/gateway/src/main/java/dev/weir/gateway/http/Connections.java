package dev.weir.gateway.http;

import io.vertx.core.http.HttpConnection;
import java.util.HashSet;
import java.util.Set;

/** Counts the open connections, on the event loop. */
final class Connections {
    /** So many connections past the limit are kept until they have been told why they are refused. */
    private static final int MAX_REFUSED = 256;

    private final int limit;
    private final Set<HttpConnection> admitted = new HashSet<>();
    private final Set<HttpConnection> refused = new HashSet<>();

    Connections(int limit) {
        this.limit = limit;
    }

    void opened(HttpConnection connection) {
        connection.exceptionHandler(lost -> {}).closeHandler(closed -> closed(connection));
        if (admitted.size() < limit) {
            admitted.add(connection);
        } else if (refused.size() < MAX_REFUSED) {
            refused.add(connection);
        } else {
            connection.close();
        }
    }

    void closed(HttpConnection connection) {
        admitted.remove(connection);
        refused.remove(connection);
    }

    void admit(HttpConnection connection) {
        if (!admitted.contains(connection)) {
            throw new Rejection(503, "The server has its limit of " + limit + " connections.");
        }
    }
}
