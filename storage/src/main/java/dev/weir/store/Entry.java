package dev.weir.store;

/**
 * One segment's part of one log.
 *
 * @param position the segment's position: positive, and rising from segment to segment, with gaps
 * @param oldest the lowest composite id that the bytes speak of, by which a search skips entries unread
 * @param bytes never changed once the entry is made
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are large and never compared.
public record Entry(Log log, long position, long oldest, byte[] bytes) {
    /** About what a database's row and its index key take besides the bytes. */
    private static final int OVERHEAD_BYTES = 100;

    /** About how many bytes it takes in a store. */
    public long room() {
        return (long) bytes.length + OVERHEAD_BYTES;
    }
}
