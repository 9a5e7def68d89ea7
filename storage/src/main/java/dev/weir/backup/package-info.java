/** The file that holds a copy of a store. */
@NullMarked
package dev.weir.backup;

import org.jspecify.annotations.NullMarked;
