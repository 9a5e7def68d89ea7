/** Windows, made of tables, timers and derived streams; the core knows nothing of them. Not public API. */
@NullMarked
package dev.weir.window;

import org.jspecify.annotations.NullMarked;
