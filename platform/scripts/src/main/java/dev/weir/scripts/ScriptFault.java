package dev.weir.scripts;

/** A script's own mistake, told to its author. */
public final class ScriptFault extends RuntimeException {
    public ScriptFault(String message) {
        super(message, null, false, false);
    }
}
