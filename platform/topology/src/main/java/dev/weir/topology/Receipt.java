package dev.weir.topology;

/**
 * A publication is durable.
 *
 * @param added how many of its items were new
 * @param position the stream's position after them
 */
public record Receipt(int added, long position) {}
