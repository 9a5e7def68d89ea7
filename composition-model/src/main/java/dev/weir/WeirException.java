package dev.weir;

import org.jspecify.annotations.Nullable;

/** Weir could not do what was asked. The message says what is wrong, where, and what to do, and is fit to show. */
public class WeirException extends RuntimeException {
    public WeirException(String message) {
        super(message);
    }

    public WeirException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
