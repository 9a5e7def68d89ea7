package dev.weir.engine;

/**
 * One batch of a derived stream.
 *
 * @param id rises along the stream, and is the same each time this output is delivered
 * @param composite the composite that emitted it
 */
public record Output<T>(long id, long composite, T value) {}
