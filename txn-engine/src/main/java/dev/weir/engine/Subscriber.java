package dev.weir.engine;

/** Takes the batches of a derived stream, one at a time. It may block, and may use the engine. */
@FunctionalInterface
public interface Subscriber<T> {
    void accept(Output<T> output) throws Exception;
}
