/** Running a composition: {@link dev.weir.engine.Engine}, and what goes in and comes out of it. */
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
