/**
 * Assisted living. It is an example, and no medical device. Start reading at {@code AssistedLiving}, the composition;
 * {@link dev.weir.assistedliving.Clinic} runs it on an engine.
 */
@NullMarked
package dev.weir.assistedliving;

import org.jspecify.annotations.NullMarked;
