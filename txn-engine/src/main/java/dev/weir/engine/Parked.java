package dev.weir.engine;

/** Work that waits for an operator to retry it, resolve it, or roll its composite back. */
public record Parked(long id, String unit, UnitProgress.Stage stage, String reason) {}
