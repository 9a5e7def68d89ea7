/** Many readers of one stream, over HTTP. */
@NullMarked
package dev.weir.benchmarks.readers;

import org.jspecify.annotations.NullMarked;
