/** The log by which a transaction's writes to tables are undone. */
@NullMarked
package dev.weir.table.undo;

import org.jspecify.annotations.NullMarked;
