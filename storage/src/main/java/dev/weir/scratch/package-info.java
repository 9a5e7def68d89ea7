/** How Derby reaches the rows of a query. It is exported to all only because the code that Derby generates is in no module. */
@NullMarked
package dev.weir.scratch;

import org.jspecify.annotations.NullMarked;
