/**
 * Event queries. {@link dev.weir.query.Replay} runs one over a file. {@link dev.weir.query.EventQueries} adds live ones
 * to a composition, and {@link dev.weir.query.Catalog} and {@link dev.weir.query.Queries} work on its engine.
 */
@NullMarked
package dev.weir.query;

import org.jspecify.annotations.NullMarked;
