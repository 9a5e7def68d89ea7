package dev.weir.topology;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which peers may run a node: its {@code deploy} in a topology. A peer must meet every constraint.
 *
 * <pre>{@code
 * platform.place("blur", Placement.anyPeer().inBrowser().withSensor("camera"));
 * }</pre>
 *
 * @param peer the name that it must have, or empty
 * @param sensors those that it must have
 * @param deadline how long the node may take over one item
 */
public record Placement(String peer, Host host, List<String> sensors, Duration deadline) {
    /** The kind of peer. */
    public enum Host {
        ANY,
        BROWSER,
        MACHINE
    }

    public Placement {
        sensors = List.copyOf(sensors);
    }

    public static Placement anyPeer() {
        return new Placement("", Host.ANY, List.of(), Duration.ofSeconds(10));
    }

    public Placement named(String peer) {
        return new Placement(peer, host, sensors, deadline);
    }

    public Placement inBrowser() {
        return new Placement(peer, Host.BROWSER, sensors, deadline);
    }

    public Placement onMachine() {
        return new Placement(peer, Host.MACHINE, sensors, deadline);
    }

    public Placement withSensor(String sensor) {
        return new Placement(
                peer, host, Stream.concat(sensors.stream(), Stream.of(sensor)).toList(), deadline);
    }

    /** Ten seconds unless set. */
    public Placement within(Duration deadline) {
        return new Placement(peer, host, sensors, deadline);
    }

    /** In words, such as {@code a browser named "hall" with the sensor camera}. */
    @Override
    public String toString() {
        List<String> words = new ArrayList<>();
        words.add(
                switch (host) {
                    case ANY -> "a peer";
                    case BROWSER -> "a browser";
                    case MACHINE -> "a machine";
                });
        if (!peer.isEmpty()) {
            words.add("named \"" + peer + "\"");
        }
        if (!sensors.isEmpty()) {
            words.add((sensors.size() == 1 ? "with the sensor " : "with the sensors ") + String.join(", ", sensors));
        }
        return String.join(" ", words);
    }
}
