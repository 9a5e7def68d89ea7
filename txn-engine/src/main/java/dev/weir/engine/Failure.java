package dev.weir.engine;

import java.time.Instant;
import java.util.Optional;

/**
 * A composite that an exception rolled back.
 *
 * @param origin the name of its stream, or of the program that was invoked or timed
 * @param input its input or, if a record's constructor now rejects that, a {@link dev.weir.WeirException} that says so
 * @param error the unit that gave up, and its last exception with the stack trace
 */
public record Failure(long id, String origin, Optional<String> key, Object input, String error, Instant time) {}
