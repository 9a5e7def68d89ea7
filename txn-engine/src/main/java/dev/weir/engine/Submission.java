package dev.weir.engine;

import java.util.concurrent.CompletableFuture;

/**
 * The fate of one batch or invocation.
 *
 * @param accepted completes once it will survive a crash, with its composite's id; that is 0 for a repeated position,
 *     and for a tuple that is being gathered
 * @param outcome completes once its composite has ended, however it ended
 */
public record Submission(CompletableFuture<Long> accepted, CompletableFuture<Outcome> outcome) {}
