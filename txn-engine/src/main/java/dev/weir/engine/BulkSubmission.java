package dev.weir.engine;

import dev.weir.Status;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The fate of many batches.
 *
 * @param accepted completes once all of them will survive a crash
 * @param outcomes completes once all have ended, with how many ended in each way that occurred
 */
public record BulkSubmission(CompletableFuture<Void> accepted, CompletableFuture<Map<Status, Integer>> outcomes) {}
