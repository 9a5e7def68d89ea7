package dev.weir.query;

/** A query's text under a name, to which anybody may subscribe. */
public record StoredQuery(String name, String owner, String text) {}
