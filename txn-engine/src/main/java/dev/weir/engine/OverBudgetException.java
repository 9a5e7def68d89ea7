package dev.weir.engine;

import dev.weir.WeirException;

/** New input is refused because the disk or the heap is at its budget. Nothing was admitted, and the engine runs on. */
public final class OverBudgetException extends WeirException {
    public OverBudgetException(String message) {
        super(message);
    }
}
