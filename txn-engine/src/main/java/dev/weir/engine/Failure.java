package dev.weir.engine;

import java.time.Instant;
import java.util.Optional;

/**
 * A composite that an exception rolled back.
 *
 * @param origin the name of its stream, or of the program that was invoked or timed
 * @param error the unit that gave up, and its last exception with the stack trace
 */
public record Failure(long id, String origin, Optional<String> key, Object input, String error, Instant time) {}
