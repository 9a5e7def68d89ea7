package dev.weir.host;

import dev.weir.WeirException;
import dev.weir.core.Core;
import dev.weir.core.Ticket;
import dev.weir.engine.Outcome;
import dev.weir.engine.Submission;
import dev.weir.host.Promises.Promise;
import org.jspecify.annotations.Nullable;

/** Follows one batch, invocation or rollback. */
final class SingleTicket implements Ticket {
    private final Core core;
    private final Promises promises;
    private final Promise<Long> accepted;
    private final Promise<Outcome> outcome;
    private long id;
    private long acceptedIn = -1;
    private @Nullable Outcome endedAtOnce;

    SingleTicket(Mount mount) {
        core = mount.core;
        promises = mount.promises;
        accepted = promises.make();
        outcome = promises.make();
    }

    Submission submission() {
        return new Submission(accepted, outcome);
    }

    @Override
    public void accepted(long id) {
        this.id = id;
        acceptedIn = core.openSegment();
        core.announce(this::tellAccepted);
    }

    @Override
    public void ended(Outcome ended) {
        if (acceptedIn == core.openSegment()) {
            // Most composites end in the segment that admitted them, and then one hand-off tells both.
            endedAtOnce = ended;
        } else {
            core.announce(() -> tellEnded(ended));
        }
    }

    private void tellAccepted() {
        if (endedAtOnce == null) {
            promises.keep(accepted, () -> accepted.complete(id));
        } else {
            promises.forget(accepted);
            tellEnded(endedAtOnce);
        }
    }

    private void tellEnded(Outcome ended) {
        promises.keep(outcome, () -> {
            // The two may complete on different threads, and nobody should see the outcome first.
            accepted.complete(id);
            outcome.complete(ended);
        });
    }

    /** Fails what has not been promised yet. */
    void refused(WeirException why) {
        core.announce(() -> {
            promises.keep(accepted, () -> accepted.completeExceptionally(why));
            promises.keep(outcome, () -> outcome.completeExceptionally(why));
        });
    }
}
