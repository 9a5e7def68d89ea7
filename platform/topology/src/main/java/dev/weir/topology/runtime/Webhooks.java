package dev.weir.topology.runtime;

import dev.weir.topology.ActuatorType;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Posts items to URLs, through one client that is made when it is first needed. It follows no redirect. */
final class Webhooks {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private @Nullable HttpClient client;

    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        return client;
    }

    ActuatorType.Actuator to(URI url) {
        return (key, item) -> {
            HttpRequest request = HttpRequest.newBuilder(url)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .header("Idempotency-Key", key)
                    .header("Weir-Time", item.time().toString())
                    .POST(HttpRequest.BodyPublishers.ofString(item.json()))
                    .build();
            int status = client().send(request, HttpResponse.BodyHandlers.discarding())
                    .statusCode();
            if (status >= 500 || status == 408 || status == 429) {
                throw new IOException("The webhook answered " + status + ".");
            }
            if (status >= 300) {
                throw new IllegalStateException("The webhook answered " + status + ".");
            }
            return null;
        };
    }
}
