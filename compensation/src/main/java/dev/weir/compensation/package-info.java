/** What a rollback takes in, and in which order it is undone. It has no thread, clock or I/O. */
@NullMarked
package dev.weir.compensation;

import org.jspecify.annotations.NullMarked;
