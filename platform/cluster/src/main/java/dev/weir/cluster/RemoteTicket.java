package dev.weir.cluster;

import dev.weir.Status;
import dev.weir.WeirException;
import dev.weir.core.common.FailureReason;
import dev.weir.core.composite.ClientAddress;
import dev.weir.core.routing.AddressedTicket;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.PortableValues.Value;
import dev.weir.engine.Position;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Answers a client of the cluster. */
final class RemoteTicket extends AddressedTicket {
    /** So many fit a record, however long their names and notes. */
    private static final int POSITIONS_EACH = 100;

    private final PartitionRouter router;

    /** The counts in the message that the open segment holds, which are raised until it is sealed. */
    private Map<Status, Integer> tally = Map.of();

    private long talliedIn = -1;

    RemoteTicket(PartitionRouter router, ClientAddress address) {
        super(address);
        this.router = router;
    }

    @Override
    protected void sendAccepted(long id, boolean isRepeat) {
        answer(new ClusterMessage.Accepted(address.request(), id, isRepeat));
    }

    @Override
    protected void sendEnded(CompositeOutcome.Result result, List<Value> replies) {
        answer(new ClusterMessage.Concluded(
                address.request(), result.id(), result.status(), result.trouble(), result.shed(), replies));
    }

    @Override
    protected void tally(Status status) {
        if (talliedIn != router.takings()) {
            talliedIn = router.takings();
            tally = new EnumMap<>(Status.class);
            answer(new ClusterMessage.Tally(address.request(), tally));
        }
        tally.merge(status, 1, Integer::sum);
    }

    void tell(List<Position> positions) {
        for (int from = 0; from < positions.size(); from += POSITIONS_EACH) {
            answer(new ClusterMessage.Reached(
                    address.request(), positions.subList(from, Math.min(positions.size(), from + POSITIONS_EACH))));
        }
        done();
    }

    void done() {
        answer(new ClusterMessage.Done(address.request(), router.mark()));
    }

    @Override
    public void refused(WeirException why) {
        failed(why);
    }

    void failed(Throwable why) {
        answer(new ClusterMessage.Refused(address.request(), FailureReason.words(why, Throwable::getMessage)));
    }

    void answer(ClusterMessage.Answer answer) {
        router.answer(address, answer);
    }
}
