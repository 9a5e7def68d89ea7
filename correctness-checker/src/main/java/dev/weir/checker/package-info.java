/** Judges execution histories. Start at {@link dev.weir.checker.Checker}. */
@NullMarked
package dev.weir.checker;

import org.jspecify.annotations.NullMarked;
