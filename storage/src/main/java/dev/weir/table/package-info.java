/**
 * The rows of an engine, packed as bytes, with their indexes, undo and journal. All of it belongs to one thread.
 *
 * <p>A row has a number, by which indexes, the undo log and the list of changes refer to it. Numbers hold still from one
 * writing of the changes to the next: only then do deleted rows leave, and the highest rows move into the gaps.
 */
@NullMarked
package dev.weir.table;

import org.jspecify.annotations.NullMarked;
