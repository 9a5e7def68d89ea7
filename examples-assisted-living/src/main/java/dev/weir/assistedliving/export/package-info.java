/** Reads the files that glucose monitors export. Start at {@link dev.weir.assistedliving.export.Export}. */
@NullMarked
package dev.weir.assistedliving.export;

import org.jspecify.annotations.NullMarked;
