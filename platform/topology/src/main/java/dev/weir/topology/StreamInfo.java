package dev.weir.topology;

/**
 * A stream as it is now.
 *
 * @param position that of its last entry, or 0
 * @param readers the open {@link StreamReader}s
 */
public record StreamInfo(String name, long position, Schema schema, int readers) {}
