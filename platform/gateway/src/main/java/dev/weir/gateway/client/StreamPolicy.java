package dev.weir.gateway.client;

import dev.weir.topology.Parameters;
import java.util.List;
import java.util.Locale;

/**
 * Who may read a stream.
 *
 * @param stream for any output of a node, the node's id
 * @param owner empty if nobody has claimed it
 * @param isSecured whether it is, by its owner's word or by its sources
 * @param forcedBy the sources that force it to be secured
 */
public record StreamPolicy(
        String stream,
        String owner,
        Protection protection,
        boolean isSecured,
        List<String> forcedBy,
        List<String> grantees) {
    static StreamPolicy read(Parameters json) {
        return new StreamPolicy(
                json.text("stream"),
                String.valueOf(json.value("owner")),
                Protection.valueOf(json.text("protection").toUpperCase(Locale.ROOT)),
                json.flag("secured"),
                json.texts("forcedBy"),
                json.texts("grantees"));
    }
}
