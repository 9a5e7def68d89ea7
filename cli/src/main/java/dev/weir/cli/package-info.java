/** The {@code weir} command: arguments and display, and no logic. */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
