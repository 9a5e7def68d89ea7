package dev.weir;

import java.util.Optional;

/**
 * The input of the program named by {@link Composition.Builder#whenIncomplete}.
 *
 * @param id the composite that did not complete
 * @param origin the name of its stream, or of the program that was invoked or timed
 * @param key its batch's key
 * @param reason the refusal or error, or what was shed
 */
public record Incomplete(long id, String origin, Optional<String> key, Status status, String reason) {}
