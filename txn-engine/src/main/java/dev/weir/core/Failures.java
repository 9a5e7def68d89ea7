package dev.weir.core;

import dev.weir.Page;
import dev.weir.Row;
import dev.weir.WeirException;
import dev.weir.engine.Failure;
import dev.weir.table.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The composites that an exception rolled back, kept with their input until an operator has dealt with them. */
final class Failures {
    record Kept(
            Origin.Kind kind,
            String origin,
            Payload input,
            @Nullable String key,
            long eventTime,
            Terms terms,
            String error,
            long time) {}

    private final Parts parts;
    private final Rows<Long, Kept> rows;

    Failures(Parts parts) {
        this.parts = parts;
        rows = SystemTable.FAILURES.open(parts.journal.tables, Long.class, Kept.class);
    }

    /** Discards those of dropped programs, and throws if any other has lost its stream or program. */
    void recover() {
        List<Long> dropped = new ArrayList<>();
        rows.forEach((id, kept) -> {
            if (parts.graph
                    .changes()
                    .droppedPrograms
                    .contains(parts.schema.name(kept.input().code()))) {
                dropped.add(id);
            } else {
                parts.origins.find(kept.kind(), kept.origin());
                parts.schema.reader(kept.input().code());
            }
        });
        dropped.forEach(rows::delete);
    }

    void keep(Composite composite, String error) {
        Origin origin = composite.origin;
        Payload input = parts.schema.input(origin.programs().get(0)).store(composite.input);
        Terms old = composite.terms;
        Terms terms = new Terms(old.headers(), old.ordered(), old.required(), old.priority(), null);
        rows.put(
                composite.id,
                new Kept(
                        origin.kind(),
                        origin.name(),
                        input,
                        composite.key,
                        composite.eventTime,
                        terms,
                        error,
                        parts.clocks.now));
    }

    /** Keeps a firing that could start no composite. */
    void keepTimer(Timers.Key key, Timers.Timer timer, String error) {
        rows.put(
                parts.journal.next(),
                new Kept(
                        Origin.Kind.TIMER,
                        key.program(),
                        timer.input(),
                        key.key(),
                        timer.due(),
                        Terms.PLAIN,
                        error,
                        parts.clocks.now));
    }

    int size() {
        return rows.size();
    }

    List<Failure> list() {
        return inOrder(rows.scan());
    }

    List<Failure> list(int limit) {
        Page<Long, Kept> page = rows.page(0, limit);
        while (page.rows().isEmpty() && page.next().isPresent()) {
            page = rows.page(page.next().getAsInt(), limit);
        }
        return inOrder(page.rows());
    }

    private List<Failure> inOrder(List<Row<Long, Kept>> some) {
        return some.stream()
                .sorted(Comparator.comparing(Row::key))
                .map(this::failure)
                .toList();
    }

    private Failure failure(Row<Long, Kept> row) {
        Kept kept = row.value();
        return new Failure(
                row.key(),
                kept.origin(),
                Optional.ofNullable(kept.key()),
                inputOrWhyNot(kept),
                kept.error(),
                Instant.ofEpochMilli(kept.time()));
    }

    private Object inputOrWhyNot(Kept kept) {
        try {
            return parts.schema.restore(kept.input());
        } catch (WeirException rejected) {
            return rejected;
        }
    }

    /** Throws unless the composite is kept and its input can be read. */
    Object input(long id) {
        Kept kept = get(id);
        try {
            return parts.schema.restore(kept.input());
        } catch (WeirException rejected) {
            throw new WeirException(
                    "Composite " + id + " cannot be resubmitted: " + rejected.getMessage() + ".", rejected);
        }
    }

    void resubmit(long id, Ticket ticket) {
        Kept kept = get(id);
        Arrival arrival = new Arrival(input(id), kept.key(), kept.eventTime(), kept.terms(), 0);
        // Under input time its place is after all that has been admitted, like any batch of its stream.
        Composite composite = parts.admission.start(parts.origins.find(kept.kind(), kept.origin()), arrival, true);
        rows.delete(id);
        ticket.accepted(composite.id);
        composite.follow(ticket);
    }

    void discard(long id) {
        get(id);
        rows.delete(id);
    }

    private Kept get(long id) {
        Kept kept = rows.get(id);
        if (kept == null) {
            throw new WeirException("Composite " + id + " is not among the failures.");
        }
        return kept;
    }
}
