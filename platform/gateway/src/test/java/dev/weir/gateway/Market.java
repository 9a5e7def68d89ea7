package dev.weir.gateway;

import static org.awaitility.Awaitility.await;

import dev.weir.topology.json.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A server's catalog and queries, as a client with some headers uses them. */
final class Market {
    private final Server server;
    private final String[] headers;

    Market(Server server, String... headers) {
        this.server = server;
        this.headers = headers;
    }

    static void until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    /** Takes names and values in turn. */
    static String json(Object... fields) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int name = 0; name < fields.length; name += 2) {
            object.put((String) fields[name], fields[name + 1]);
        }
        return Json.write(object);
    }

    Server.Answer post(String path, Object... fields) {
        return server.post(path, json(fields), headers);
    }

    Server.Answer get(String path) {
        return server.get(path, headers);
    }

    Server.Answer delete(String path) {
        return server.send("DELETE", path, new byte[0], headers);
    }

    /** Adds a thing of the caller's whose one service is named "on". */
    void offer(String thing, Object... feed) {
        post("/catalog/providers").ok();
        post("/catalog/things", "name", thing).ok();
        feed(thing, feed).ok();
    }

    Server.Answer feed(String thing, Object... feed) {
        return server.post("/catalog/services?name=on&thing=" + thing, json(feed), headers);
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> service(String thing) {
        return ((List<Map<String, Object>>)
                        get("/catalog/things/" + thing).ok().json().get("services"))
                .get(0);
    }

    /** Turns a thing's service on and off, each at an instant of its own. */
    void pulse(String thing) {
        for (boolean state : List.of(true, false)) {
            post("/catalog/reports", "thing", thing, "service", "on", "state", state)
                    .ok();
            until(() -> service(thing).get("state").equals(state));
        }
    }

    static String when(String thing) {
        return "SELECT tell FROM " + thing + " WHEN on";
    }

    /** Gives the path of a new subscription to a thing's service. */
    String subscribe(String thing, String name) {
        return path(post("/subscriptions", "query", when(thing), "name", name));
    }

    static String path(Server.Answer subscribed) {
        return "/subscriptions/" + subscribed.ok().json().get("id");
    }

    /** Reads a subscription to its end, or as far as the path says. */
    List<String> notices(String path) {
        return get(path).ok().body().lines().map(Market::gist).toList();
    }

    /** The position of an entry, and "firing" or the reason for the end. */
    static String gist(String entry) {
        Map<String, Object> json = Json.parseObject(entry);
        Map<?, ?> item = (Map<?, ?>) json.get("item");
        return json.get("position") + " " + item.get(item.containsKey("reason") ? "reason" : "kind");
    }
}
