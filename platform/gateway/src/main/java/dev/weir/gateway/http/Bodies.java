package dev.weir.gateway.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.function.Function;

/** Takes in requests' bodies, on the event loop, within the limits of one body and of all that are held. */
final class Bodies {
    private final Duration patience;
    private long held;

    Bodies(Duration patience) {
        this.patience = patience;
    }

    /**
     * Reads a body and hands it on. It counts as held until its use ends, which a caller cannot hasten by leaving.
     *
     * @return fails if the body is refused
     */
    Future<byte[]> read(RoutingContext context, Function<byte[], Future<?>> use) {
        HttpServerRequest request = context.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > Limits.MAX_BODY_BYTES) {
            return Future.failedFuture(tooLarge());
        }
        if (!"identity"
                .equalsIgnoreCase(
                        request.headers().contains(HttpHeaders.CONTENT_ENCODING)
                                ? request.getHeader(HttpHeaders.CONTENT_ENCODING)
                                : "identity")) {
            return Future.failedFuture(new Rejection(415, "A compressed body is not taken."));
        }
        if ("100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
            request.response().writeContinue();
        }
        Promise<byte[]> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        long timer = context.vertx()
                .setTimer(
                        patience.toMillis(),
                        late -> whole.tryFail(new Rejection(408, "The body took too long to arrive.")));

        request.handler(chunk -> take(chunk, body, whole))
                .exceptionHandler(lost -> whole.tryFail(new Rejection(400, "The body is cut short or malformed.")))
                .endHandler(ended -> whole.tryComplete(body.getBytes()))
                .resume();
        whole.future().compose(bytes -> use.apply(bytes).mapEmpty()).onComplete(used -> held -= body.length());
        // The request lasts as long as its reader does, and must not keep the body meanwhile.
        return whole.future().andThen(done -> {
            context.vertx().cancelTimer(timer);
            request.exceptionHandler(lost -> {}).handler(null).endHandler(null);
        });
    }

    private void take(Buffer chunk, Buffer body, Promise<byte[]> whole) {
        if (whole.future().isComplete()) {
            return;
        }
        if (body.length() + chunk.length() > Limits.MAX_BODY_BYTES) {
            whole.fail(tooLarge());
        } else if (held + chunk.length() > Limits.MAX_HELD_BYTES) {
            whole.fail(new Rejection(429, "The server holds too many requests that are not yet answered."));
        } else {
            held += chunk.length();
            body.appendBuffer(chunk);
        }
    }

    private static Rejection tooLarge() {
        return new Rejection(413, "The body is larger than 8 MB; send it in parts.");
    }
}
