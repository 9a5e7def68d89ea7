package dev.weir.gateway.remote;

/** Another host could not be reached, or did not do what was asked. */
public final class RemoteFailure extends RuntimeException {
    /** As a status: there was no answer. */
    static final int NO_ANSWER = 0;

    private final int status;

    RemoteFailure(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }

    /** Whether the host understood and said no, so that asking again is no use. */
    public boolean isRefusal() {
        return status >= 300 && status < 500 && status != 408 && status != 429;
    }
}
