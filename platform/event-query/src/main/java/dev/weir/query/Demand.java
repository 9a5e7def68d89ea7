package dev.weir.query;

/**
 * A service has gained its first live query, or lost its last. When the feed of a service in demand changes, the old
 * one is no longer wanted and the new one is.
 */
public record Demand(SmartService service, boolean wanted) {}
