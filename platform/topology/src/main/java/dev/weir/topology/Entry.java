package dev.weir.topology;

/**
 * An item at its place in a stream. Positions count from 1, without gaps, and are the same after a restart. A storage's
 * entries count likewise, and carry its id as their stream.
 */
public record Entry(String stream, long position, Item item) {}
