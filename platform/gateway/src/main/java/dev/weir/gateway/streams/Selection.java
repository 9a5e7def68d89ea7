package dev.weir.gateway.streams;

import dev.weir.topology.StreamReader;
import java.time.Duration;

/**
 * What a reader asks for.
 *
 * @param after a position, or {@link StreamReader#LIVE}
 * @param limit the most entries
 * @param follows whether it goes on past the entries that are there now
 * @param poll unless zero, it ends after its first entries, or after this long without any
 */
public record Selection(String stream, long after, long limit, boolean follows, Duration poll) {}
