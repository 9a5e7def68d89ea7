/** Testing compositions with no threads, disk or real time: start at {@link dev.weir.testkit.TestEngine}. */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
