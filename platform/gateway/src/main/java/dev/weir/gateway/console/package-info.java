/** The console's pages and the services behind them, with the meters and the health. */
@NullMarked
package dev.weir.gateway.console;

import org.jspecify.annotations.NullMarked;
