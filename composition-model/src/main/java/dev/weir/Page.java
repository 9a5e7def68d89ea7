package dev.weir;

import java.util.List;
import java.util.OptionalInt;

/**
 * Some rows of a table.
 *
 * @param next the place from which to read on, unless the table ends here
 */
public record Page<K, V>(List<Row<K, V>> rows, OptionalInt next) {}
