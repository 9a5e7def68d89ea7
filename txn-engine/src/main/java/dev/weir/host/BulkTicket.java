package dev.weir.host;

import dev.weir.Status;
import dev.weir.engine.BulkSubmission;
import dev.weir.engine.Outcome;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Follows many batches by counting, so that each costs no future and no hand-off. */
@SuppressWarnings("EnumOrdinal") // The counts live in memory only.
final class BulkTicket extends FutureTicket<Void, Map<Status, Integer>> {
    private final int[] counts = new int[Status.values().length];
    private int open;

    BulkTicket(OpenCore openCore, int batches) {
        super(openCore);
        open = batches + 1;
    }

    BulkSubmission submission() {
        return new BulkSubmission(accepted, end);
    }

    @Override
    public void accepted(long id) {
        // They are all admitted by one command, which then calls admitted().
    }

    @Override
    public void admitted() {
        core.whenDurable(() -> promises.keep(accepted, null));
        countDown();
    }

    @Override
    public void ended(Outcome outcome) {
        count(outcome.status());
    }

    @Override
    public boolean count(Status status) {
        counts[status.ordinal()]++;
        countDown();
        return true;
    }

    private void countDown() {
        if (--open > 0) {
            return;
        }
        Map<Status, Integer> tally = new EnumMap<>(Status.class);
        for (Status status : Status.values()) {
            if (counts[status.ordinal()] > 0) {
                tally.put(status, counts[status.ordinal()]);
            }
        }
        core.whenDurable(() -> promises.keep(end, Collections.unmodifiableMap(tally)));
    }
}
