package dev.weir.core.composite;

import dev.weir.Status;
import dev.weir.codec.ByteSink;
import dev.weir.compensation.RollbackIntent;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.CheckedBatch;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.FailureReason;
import dev.weir.core.common.Lists;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.CompositeOutcome.Result;
import dev.weir.core.schema.Origin;
import dev.weir.core.schema.Schema;
import dev.weir.graph.UnitNode;
import dev.weir.graph.UnitSet;
import dev.weir.scheduler.ScheduledComposite;
import dev.weir.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A composite that has not ended. Its collections start as shared empty ones, since most never need their own. If it completes
 * or is refused in its first run, the object is {@linkplain #clear cleared} for the next composite of its origin.
 */
public final class Composite extends ScheduledComposite {
    public final Origin origin;

    // Only begin sets these.
    public long id;
    public Object input = Trigger.NO_INPUT;
    public @Nullable String key;
    public long eventTime;

    /** By the clock of ages. For one that is back from the archive, the time at which it came back. */
    public long admitted;

    public BatchOptions terms = BatchOptions.PLAIN;
    public @Nullable UnitSet prefix;

    /** The bytes of its input as its first program stores them, from when that was checked until it is first stored. */
    public byte @Nullable [] encoded;

    /** Set as it is admitted. */
    public BatchWatermarks watermarks = BatchWatermarks.NONE;

    public boolean holdsWindows;

    public Family family = Family.NONE;

    /** What its units have committed, as {@link Commit} reads it. */
    public final ByteSink commits = new ByteSink(0);

    /** Triggers of joins that not all sources have triggered yet. */
    public List<Trigger> unmet = List.of();

    public Map<String, EncodedValue> replies = Map.of();
    public List<String> shed = List.of();

    public @Nullable FailureReason trouble;

    public @Nullable RollbackIntent rollback;

    /** Whether it has committed an irreversible program. */
    public boolean irreversible;

    /** Whether it has written to a cascading table, and whether another composite has read that. */
    public boolean cascades;

    public boolean read;

    /** The required unit that gave up, and the last note with which an operator resolved some of it. */
    public @Nullable String failedUnit;

    public @Nullable String note;

    /** Whether it waits for the engine's clock to reach its time. */
    public boolean early;

    /** Whether it has ended or has been paged out. It has a status only if it has ended. */
    public boolean ended;

    public @Nullable Status status;
    private @Nullable CompositeOutcome outcome;

    /** Kept by {@link Composites}: whether it changed in this segment, whether it is from an earlier one, its rows, its size, and whether it counts as waiting. */
    boolean touched;

    boolean old;
    int heapBytes;

    public int storedRows;

    /** Kept by {@link CompositeRows}: how many of those rows never change, and how much of its commits they hold. */
    int finalRows;

    int finalCommitBytes;
    public boolean dormant;

    private @Nullable Ticket ticket;
    private List<Ticket> moreTickets = List.of();

    public Composite(Origin origin) {
        this.origin = origin;
    }

    public void begin(long id, CheckedBatch arrival, long eventTime, long admitted, @Nullable UnitSet prefix) {
        this.id = id;
        this.input = arrival.value();
        this.encoded = origin.sharesBytes() ? arrival.encoded() : null;
        this.key = arrival.key();
        this.eventTime = eventTime;
        this.admitted = admitted;
        this.terms = arrival.terms();
        this.prefix = prefix;
    }

    /** Forgets all that a first run which commits or is refused can have left, so that it may begin again. */
    void clear() {
        trouble = null;
        failedUnit = null;
        input = Trigger.NO_INPUT;
        encoded = null;
        terms = BatchOptions.PLAIN;
        commits.clear();
        replies = Map.of();
        irreversible = false;
        cascades = false;
        ended = false;
        status = null;
        outcome = null;
        ticket = null;
        moreTickets = List.of();
    }

    public boolean hasCommitted() {
        return commits.size() > 0;
    }

    public List<Commit> allCommits() {
        return Commit.readAll(id, commits.toByteArray());
    }

    public boolean requires(UnitNode unit) {
        return prefix == null || prefix.contains(unit);
    }

    public @Nullable Step stepAt(UnitNode unit) {
        return (Step) taskAt(unit);
    }

    /** The first of its open steps; {@link Step#nextStep} gives the others. */
    public @Nullable Step firstStep() {
        return (Step) firstTask();
    }

    /** Its open steps, in a list of the caller's own. */
    public List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        for (Step step = firstStep(); step != null; step = step.nextStep()) {
            steps.add(step);
        }
        return steps;
    }

    public boolean hasStartedIrreversible() {
        boolean started = irreversible;
        for (Step step = firstStep(); step != null; step = step.nextStep()) {
            started |= step.hasStartedIrreversible();
        }
        return started;
    }

    public void follow(Ticket follower) {
        if (ticket == null) {
            ticket = follower;
        } else {
            moreTickets = Lists.plus(moreTickets, follower);
        }
    }

    /** The clients in other processes that follow it. */
    List<ClientAddress> askers() {
        if (ticket == null || (ticket.address() == null && moreTickets.isEmpty())) {
            return List.of();
        }
        return Stream.concat(Stream.of(ticket), moreTickets.stream())
                .map(Ticket::address)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The tickets that are not stored with it. */
    List<Ticket> localTickets() {
        return Stream.concat(Stream.ofNullable(ticket), moreTickets.stream())
                .filter(each -> each.address() == null)
                .toList();
    }

    /** Whether it keeps the order of its key at any unit that it can still reach. */
    public boolean keepsKeyOrder(Scheduler scheduler) {
        return key != null && terms.ordered() && scheduler.keepsKeyOrder(this, origin.stream());
    }

    /** Its commits that have not been compensated. */
    public List<Commit> standing() {
        return allCommits().stream()
                .filter(commit -> rollback == null || !rollback.compensated.contains(commit.seq()))
                .toList();
    }

    /** Puts it last in the order of its stream and key, unless it keeps none. */
    public void takeTurn(Scheduler scheduler) {
        if (terms.ordered()) {
            scheduler.enter(this, origin.stream(), key);
        }
    }

    public void handTicketsTo(Composite successor) {
        successor.ticket = ticket;
        successor.moreTickets = moreTickets;
    }

    /** For one that has ended. It is made only if somebody asks. */
    public CompositeOutcome outcome(Schema schema) {
        if (outcome == null) {
            Map<String, EncodedValue> given = status == Status.ROLLED_BACK ? Map.of() : replies;
            outcome =
                    new CompositeOutcome(new Result(id, Objects.requireNonNull(status), trouble, shed, given), schema);
        }
        return outcome;
    }

    /** Tells its tickets how it has ended. */
    public void tell(Schema schema) {
        if (ticket != null) {
            tell(ticket, schema);
            for (int i = 0; i < moreTickets.size(); i++) {
                tell(moreTickets.get(i), schema);
            }
        }
    }

    private void tell(Ticket follower, Schema schema) {
        if (!follower.count(Objects.requireNonNull(status))) {
            follower.ended(outcome(schema));
        }
    }
}
