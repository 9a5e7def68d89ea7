/** Looks into a store that no engine has open, without the classes of whoever wrote it. */
@NullMarked
package dev.weir.inspect;

import org.jspecify.annotations.NullMarked;
