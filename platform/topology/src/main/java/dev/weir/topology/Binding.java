package dev.weir.topology;

/**
 * An edge from a stream to a node.
 *
 * @param from a node's id, {@code node.output}, the name of a published stream, or the URI of another server's stream
 * @param input the input's name, or empty to name it after the stream
 * @param roundRobin whether it takes turns with the other such bindings from that stream, instead of getting every item
 * @param feedback whether it may close a cycle: each item then starts a new composite
 */
public record Binding(String from, String to, String input, boolean roundRobin, boolean feedback) {
    public static Binding of(String from, String to) {
        return new Binding(from, to, "", false, false);
    }
}
