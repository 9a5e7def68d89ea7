package dev.weir.gateway.remote;

import dev.weir.topology.Parameters;
import dev.weir.topology.json.Json;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A reader that is called.
 *
 * @param position that of the last entry known to be delivered
 * @param owner the subject in whose right it reads
 */
public record Hook(String id, String stream, URI url, long position, String owner) {
    static final String NOTES = "hook ";

    static Hook read(String note) {
        Parameters json = new Parameters("hook", Json.parseObject(note));
        return new Hook(
                json.text("id"),
                json.text("stream"),
                URI.create(json.text("url")),
                (long) json.number("position"),
                json.text("owner"));
    }

    public Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("id", id);
        json.put("stream", stream);
        json.put("url", url.toString());
        json.put("position", position);
        json.put("owner", owner);
        return json;
    }

    /** Its name among the notes, and as a reader. */
    String name() {
        return NOTES + id;
    }

    Hook at(long position) {
        return new Hook(id, stream, url, position, owner);
    }
}
