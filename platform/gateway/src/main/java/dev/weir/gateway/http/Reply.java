package dev.weir.gateway.http;

import dev.weir.topology.json.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/** A whole answer. */
public record Reply(int status, String mediaType, Buffer body) {
    public static Reply json(int status, @Nullable Object value) {
        return new Reply(status, Route.JSON, Buffer.buffer(Json.write(value) + "\n"));
    }

    /** A reply as it is, or else a JSON value with the status 200. */
    static Reply of(@Nullable Object answer) {
        return answer instanceof Reply reply ? reply : json(200, answer);
    }

    Future<Void> send(HttpServerResponse response) {
        if (response.closed() || response.headWritten()) {
            return Future.succeededFuture();
        }
        return response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, mediaType)
                .end(body);
    }
}
