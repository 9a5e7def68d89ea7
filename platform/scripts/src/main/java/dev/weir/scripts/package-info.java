/** What the script languages share. */
@NullMarked
package dev.weir.scripts;

import org.jspecify.annotations.NullMarked;
