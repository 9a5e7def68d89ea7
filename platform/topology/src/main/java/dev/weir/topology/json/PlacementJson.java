package dev.weir.topology.json;

import dev.weir.topology.Parameters;
import dev.weir.topology.Placement;
import dev.weir.topology.Placement.Host;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link Placement} as a topology spells it. */
public final class PlacementJson {
    /** The most characters in the name of a peer or of a sensor. */
    public static final int MAX_NAME = 64;

    private static final int MAX_SENSORS = 64;

    private static final Duration DEFAULT_DEADLINE = Placement.anyPeer().deadline();
    private static final Duration MAX_DEADLINE = Duration.ofHours(1);

    private PlacementJson() {}

    /** Reads the {@code deploy} of a node: an object of constraints, or a peer's name. */
    public static Placement read(Parameters node) {
        Parameters json = node.value("deploy") instanceof String name
                ? new Parameters(node.path() + ".deploy", Map.of("peer", name))
                : node.object("deploy").only(List.of("peer", "browser", "sensors", "deadline"));
        Duration deadline = json.duration("deadline", DEFAULT_DEADLINE);
        if (deadline.compareTo(MAX_DEADLINE) > 0) {
            throw json.mistake("deadline", "it is at most an hour.");
        }
        Host asked = json.flag("browser") ? Host.BROWSER : Host.MACHINE;
        return new Placement(
                json.has("peer") ? name(json, "peer") : "",
                json.has("browser") ? asked : Host.ANY,
                names(json, "sensors"),
                deadline);
    }

    /** Reads a setting that names a peer. */
    public static String name(Parameters json, String setting) {
        return checked(json, setting, json.text(setting));
    }

    /** Reads a setting that names sensors. */
    public static List<String> names(Parameters json, String setting) {
        List<String> names = json.texts(setting);
        if (names.size() > MAX_SENSORS) {
            throw json.mistake(setting, "there are at most " + MAX_SENSORS + ".");
        }
        return names.stream().map(name -> checked(json, setting, name)).toList();
    }

    /** As a node's {@code deploy}. */
    public static Map<String, Object> write(Placement placement) {
        Map<String, Object> json = new LinkedHashMap<>();
        if (!placement.peer().isEmpty()) {
            json.put("peer", placement.peer());
        }
        if (placement.host() != Host.ANY) {
            json.put("browser", placement.host() == Host.BROWSER);
        }
        if (!placement.sensors().isEmpty()) {
            json.put("sensors", placement.sensors());
        }
        if (!placement.deadline().equals(DEFAULT_DEADLINE)) {
            json.put("deadline", placement.deadline().toMillis() + "ms");
        }
        return json;
    }

    private static String checked(Parameters json, String setting, String name) {
        if (name.isBlank() || name.length() > MAX_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw json.mistake(setting, "a name has 1 to " + MAX_NAME + " printable characters.");
        }
        return name;
    }
}
