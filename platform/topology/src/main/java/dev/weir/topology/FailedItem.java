package dev.weir.topology;

import java.time.Instant;

/**
 * An item whose unit was undone, kept until it is retried or discarded.
 *
 * @param node the node that failed
 * @param item as it entered that node's unit
 */
public record FailedItem(long id, String node, Item item, String error, Instant time) {}
