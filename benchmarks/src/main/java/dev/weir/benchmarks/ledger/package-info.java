/** Transfers between accounts with string keys and record values. */
@NullMarked
package dev.weir.benchmarks.ledger;

import org.jspecify.annotations.NullMarked;
