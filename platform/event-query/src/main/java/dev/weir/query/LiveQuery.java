package dev.weir.query;

import java.time.Instant;
import java.util.Optional;

/**
 * A subscription: one run of a query, for one owner, from the instant at which it was made.
 *
 * @param id never used twice in a store
 * @param name unique among its owner's live queries
 * @param stored the name of the stored query that it runs, if it runs one
 * @param context the owner's own words, which come back with each notice
 */
public record LiveQuery(
        long id,
        String owner,
        String name,
        String text,
        Optional<String> stored,
        String handler,
        String context,
        Instant start) {}
