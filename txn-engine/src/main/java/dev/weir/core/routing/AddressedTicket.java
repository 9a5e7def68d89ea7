package dev.weir.core.routing;

import dev.weir.Status;
import dev.weir.core.composite.ClientAddress;
import dev.weir.core.composite.Ticket;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.PortableValues;
import dev.weir.core.schema.PortableValues.Value;
import dev.weir.engine.Outcome;
import java.util.List;

/**
 * The ticket of a client in another process. Its address is stored with the work that it follows, so whichever core ends
 * that work answers. A host says how each answer is sent.
 */
public abstract class AddressedTicket implements Ticket {
    protected final ClientAddress address;
    private boolean repeat;

    protected AddressedTicket(ClientAddress address) {
        this.address = address;
    }

    protected abstract void sendAccepted(long id, boolean isRepeat);

    protected abstract void sendEnded(CompositeOutcome.Result result, List<Value> replies);

    /** One more composite of a bulk submission has ended. */
    protected abstract void tally(Status status);

    @Override
    public final ClientAddress address() {
        return address;
    }

    @Override
    public final void repeats() {
        repeat = true;
    }

    @Override
    public final void accepted(long id) {
        if (!address.tallied()) {
            sendAccepted(id, repeat);
        }
    }

    @Override
    public final boolean count(Status status) {
        if (address.tallied()) {
            tally(status);
        }
        return address.tallied();
    }

    @Override
    public final void ended(Outcome outcome) {
        if (!count(outcome.status())) {
            CompositeOutcome ended = (CompositeOutcome) outcome;
            sendEnded(
                    ended.result,
                    ended.result.replies().values().stream()
                            .map(reply -> PortableValues.value(ended.schema, reply))
                            .toList());
        }
    }
}
