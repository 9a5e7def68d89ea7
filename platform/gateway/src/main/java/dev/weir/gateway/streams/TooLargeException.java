package dev.weir.gateway.streams;

/** A message is past a limit of size, so sending it again will not help. */
public final class TooLargeException extends RuntimeException {
    TooLargeException(String message) {
        super(message, null, false, false);
    }
}
