/**
 * The core: it takes events and says what to store, start and announce. It has no thread, clock or I/O, and is not
 * public API. {@link dev.weir.core.Core} is the way in.
 */
@NullMarked
package dev.weir.core;

import org.jspecify.annotations.NullMarked;
