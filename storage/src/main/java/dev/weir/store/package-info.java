/** Where the journal is kept: four append-only logs that commit together. */
@NullMarked
package dev.weir.store;

import org.jspecify.annotations.NullMarked;
