package dev.weir.topology.runtime;

import dev.weir.topology.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node in its place in one wiring. A change to any topology makes new stations, which take over in one moment. */
final class Station {
    final Node node;
    final NodeSpec spec;
    final Circuit circuit;
    final UnitPlan.Unit unit;

    /** The bindings to it, each with its input's name. */
    final List<Link> links;

    final List<String> inputs;
    final Deployed.@Nullable Move move;
    final Deployed.@Nullable Guest guest;

    /** By the name of the stream. */
    final Map<String, Route> routes = new HashMap<>();

    final Route main;
    Schema schema = Schema.ANY;
    volatile boolean off;

    Station(Node node, NodeSpec spec, Circuit circuit, List<Link> links) {
        this.node = node;
        this.spec = spec;
        this.circuit = circuit;
        this.links = links;
        unit = circuit.units.place(spec, links);
        move = circuit.deployed.moves().get(node.id);
        guest = circuit.deployed.guests().get(node.id);
        inputs = guest != null
                ? guest.inputs()
                : links.stream().map(link -> link.binding().input()).distinct().toList();
        main = route(node.id);
    }

    Route route(String stream) {
        return routes.computeIfAbsent(stream, Route::new);
    }

    boolean isAway() {
        return move != null && move.migration().handedOver();
    }

    /** Whether its items wait. */
    boolean isHalted() {
        return node.stopped != null || node.leaving || (move != null && !isAway());
    }

    boolean mustWait(Hop hop) {
        return isHalted() || (node.queued && hop.slot() == 0);
    }

    /** Whether it stays on although nobody listens. */
    boolean hasEffect() {
        return !node.code.operator().isStateless() || spec.history() > 0 || move != null || guest != null;
    }

    /** Whether the items of one of its streams go into the log. */
    boolean records(Route route) {
        if (route.shared || spec.history() > 0 || spec.form() == Form.SENSOR) {
            return true;
        }
        return circuit.site.listeners.isListened(route.stream)
                || (spec.form() == Form.STORAGE ? node.code.file() != null : route.leadsNowhere());
    }

    /** How many of its inputs must end before it does. */
    long finiteInputs() {
        return links.stream().filter(link -> !link.binding().feedback()).count();
    }
}
