/** Two-phase commit of calls' SQL, with the decision left to the journal. */
@NullMarked
package dev.weir.xa;

import org.jspecify.annotations.NullMarked;
