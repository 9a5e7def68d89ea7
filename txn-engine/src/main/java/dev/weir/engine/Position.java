package dev.weir.engine;

/**
 * How far a producer has come.
 *
 * @param number any number that rises from batch to batch
 * @param note whatever else the producer needs to resume, such as a cursor or a checksum; it commits with the batch
 */
public record Position(String producer, long number, String note) {
    public Position(String producer, long number) {
        this(producer, number, "");
    }
}
