/** JavaScript operators on GraalJS. */
@NullMarked
package dev.weir.scripts.js;

import org.jspecify.annotations.NullMarked;
