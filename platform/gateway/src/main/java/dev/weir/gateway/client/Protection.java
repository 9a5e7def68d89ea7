package dev.weir.gateway.client;

import java.util.Locale;

/** What an owner has said of a stream. */
public enum Protection {
    /** Nothing. It is secured if it is derived from a stream that is. */
    INHERITED,
    /** Whoever has the scope reads it in plain text, unless a source forces it. */
    OPEN,
    /** Only the owner and its grantees read it, encrypted. */
    SECURED,
    /** Secured, as is all that is derived from it, which only this stream's owner and grantees can read. */
    FORCED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
