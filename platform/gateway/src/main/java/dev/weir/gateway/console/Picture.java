package dev.weir.gateway.console;

import java.util.List;

/** A graph without places or figures, so that it is equal from one second to the next. */
record Picture(List<Unit> units, List<Box> boxes, List<Wire> wires) {
    static final int MAX_BOXES = 300;
    static final int MAX_WIRES = 600;

    /** @param note what sets it apart, or empty */
    record Unit(String name, String note) {}

    /**
     * A stream, a program or a node.
     *
     * @param unit the name of its unit, or empty
     * @param stream the stream whose tail goes with it, or empty
     */
    record Box(String id, String name, String kind, String note, String unit, String stream) {
        static String streamId(String name) {
            return "stream " + name;
        }
    }

    record Wire(String from, String to, String label, boolean dashed) {}

    boolean isTooLarge() {
        return boxes.size() > MAX_BOXES || wires.size() > MAX_WIRES;
    }
}
