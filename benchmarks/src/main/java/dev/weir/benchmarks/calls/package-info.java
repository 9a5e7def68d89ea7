/** What relaxing batch order buys a slow call. */
@NullMarked
package dev.weir.benchmarks.calls;

import org.jspecify.annotations.NullMarked;
