package dev.weir.disk;

/** Maps that are made by their first write. Any exception means that they are of no further use until they are cleared. */
public interface SortedFile extends SortedMaps {
    /** How many reads a host has under way at once. */
    int MOST_READERS = 32;

    /** Neither array is ever changed. */
    @SuppressWarnings("ArrayRecordComponent") // Pairs are never compared.
    record Pair(byte[] key, byte[] value) {}

    /** Whether anything has been written since it was last cleared. */
    boolean exists();

    /** Whether the writes before a commit show, and outlast a crash, only all together. */
    default boolean commitsAtOnce() {
        return false;
    }

    /** Forgets everything, whatever state it is in. */
    void clear();

    /** The most that its cache takes now. */
    long heapBytes();
}
