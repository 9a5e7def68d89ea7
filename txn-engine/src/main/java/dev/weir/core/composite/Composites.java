package dev.weir.core.composite;

import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.FailureReason;
import dev.weir.core.schema.Schema;
import dev.weir.graph.ProgramNode;
import dev.weir.scheduler.Scheduler;
import dev.weir.scheduler.Task.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The composites that have not ended. Most end in the segment that admitted them, and those cost at most a place in a
 * list: they are never indexed or stored. The rest are stored at each seal after they changed. One that waits may then
 * leave the heap for {@link PagedComposites}, and comes back when it is asked for.
 */
public final class Composites {
    /** About what these take on the heap: a composite with its futures and its places in the orders, and each of its parts. */
    private static final int COMPOSITE_BYTES = 500;

    private static final int STEP_BYTES = 200;
    private static final int TRIGGER_BYTES = 50;
    private static final int WAIT_BYTES = 250;
    private static final int KEY_BYTES = 250;
    private static final int MAP_ENTRY_BYTES = 170;

    private final CompositeRows rows;
    private final Schema schema;

    /** Those admitted since the last seal, in the order of their ids, ended or not. */
    private final List<Composite> fresh = new ArrayList<>();

    /** The older ones that are dormant, and have not been looked at for paging since they changed. The first rests longest. */
    private final Map<Long, Composite> resting = new LinkedHashMap<>();

    /** The other older ones. */
    private final Map<Long, Composite> older = new LinkedHashMap<>();

    private final List<Composite> touched = new ArrayList<>();

    /** Those among the older ones that are not dormant, by their admission. */
    private final NavigableSet<Composite> pending =
            new TreeSet<>(Comparator.<Composite>comparingLong(composite -> composite.admitted)
                    .thenComparingLong(composite -> composite.id));

    /** The dormant ones that were looked at while others stood in the order of their key. */
    private final Set<Composite> crowded = new LinkedHashSet<>();

    private final PagedComposites paged;
    private final PagedTickets pagedTickets;
    private final LongConsumer pageIn;
    private final int[] active;
    private long measuredBytes;
    private long dormantBytes;
    private int dormant;
    private int size;

    /** The consumer brings a composite back to the heap, and adds it here. */
    public Composites(
            CompositeRows rows,
            PagedComposites paged,
            PagedTickets pagedTickets,
            LongConsumer pageIn,
            Schema schema,
            int inlets) {
        this.paged = paged;
        this.pagedTickets = pagedTickets;
        this.pageIn = pageIn;
        this.schema = schema;
        this.rows = rows;
        active = new int[inlets];
    }

    public void addNew(Composite composite) {
        composite.touched = true;
        fresh.add(composite);
        tally(composite, 1);
        size++;
    }

    /** Adds one that was recovered, or brought back from the archive. */
    public void addOld(Composite composite) {
        composite.old = true;
        tally(composite, 1);
        size++;
    }

    /** Notes that a composite has changed, or is about to. */
    public void touch(Composite composite) {
        if (!composite.touched) {
            composite.touched = true;
            touched.add(composite);
        }
    }

    /** Adds a ticket to one that may be stored already. */
    public void follow(Composite composite, Ticket ticket) {
        composite.follow(ticket);
        touch(composite);
    }

    /** Takes out one that has ended or is paged out. Either way, this object is of no further use. */
    public void remove(Composite composite) {
        tally(composite, -1);
        composite.dormant = false;
        measuredBytes -= composite.heapBytes;
        size--;
        composite.ended = true;
        if (composite.old) {
            rows.delete(composite);
        } else if (!fresh.isEmpty() && fresh.get(fresh.size() - 1) == composite) {
            fresh.remove(fresh.size() - 1);
        }
    }

    /** Lets go of one that has ended, and that {@link #remove} has left in place because its own run led to others. */
    public void forget(Composite composite) {
        for (int i = fresh.size() - 1; i >= 0 && fresh.get(i).id >= composite.id; i--) {
            if (fresh.get(i) == composite) {
                fresh.remove(i);
            }
        }
    }

    /** An unfinished composite, which this brings back if it is paged out. */
    public @Nullable Composite get(long id) {
        Composite found = resting.getOrDefault(id, older.get(id));
        int low = 0;
        int high = fresh.size() - 1;
        while (found == null && low <= high) {
            int middle = (low + high) >>> 1;
            Composite candidate = fresh.get(middle);
            if (candidate.id < id) {
                low = middle + 1;
            } else if (candidate.id > id) {
                high = middle - 1;
            } else {
                found = candidate;
            }
        }
        if (found == null && paged.has(id)) {
            pageIn.accept(id);
            return get(id);
        }
        return found == null || found.ended ? null : found;
    }

    /** Brings back whatever stands in the order of a composite's key, before that takes its place behind them. */
    public void recallAheadOf(Composite composite, Scheduler scheduler) {
        if (paged.mayBeInLanes() && composite.keepsKeyOrder(scheduler)) {
            paged.inLaneOf(composite).forEach(pageIn::accept);
        }
    }

    public long dormantBytes() {
        return dormantBytes;
    }

    /** The next to look at for paging. */
    public @Nullable Composite longestResting() {
        return resting.isEmpty() ? null : resting.values().iterator().next();
    }

    public void lookedAt(Composite composite) {
        resting.remove(composite.id);
        older.put(composite.id, composite);
    }

    private void rest(Composite composite) {
        if (older.remove(composite.id) != null) {
            crowded.remove(composite);
            resting.put(composite.id, composite);
        }
    }

    /** Has one that was looked at come up again later, since the others of its key may end without touching it. */
    public void lookLater(Composite composite) {
        crowded.add(composite);
    }

    /** Lets so many of those come up again. */
    public void lookAgain(int most) {
        crowded.stream().limit(most).toList().forEach(this::rest);
    }

    /** Those on the heap, by id. */
    public List<Composite> all() {
        List<Composite> all = new ArrayList<>(older.values());
        all.addAll(resting.values());
        fresh.stream().filter(composite -> !composite.ended).forEach(all::add);
        all.sort(Comparator.comparingLong(composite -> composite.id));
        return all;
    }

    public boolean haveChanged() {
        return !fresh.isEmpty() || !touched.isEmpty();
    }

    /** Stores those that have changed. The older ones come first, so that they rest ahead of the fresh ones. */
    public void seal() {
        touched.addAll(fresh);
        for (Composite composite : touched) {
            if (!composite.ended) {
                composite.touched = false;
                count(composite);
                if (!composite.old) {
                    composite.old = true;
                    file(composite);
                } else if (composite.dormant) {
                    rest(composite);
                }
                measure(composite);
                rows.store(composite);
            }
        }
        fresh.clear();
        touched.clear();
    }

    /** Brings the counts up to date in the middle of a segment. */
    public void recount() {
        Stream.concat(fresh.stream(), touched.stream())
                .filter(composite -> !composite.ended)
                .forEach(this::count);
    }

    /** Reckons what a composite takes as objects, beside its row. */
    public void measure(Composite composite) {
        long bytes = COMPOSITE_BYTES + composite.commits.array().length + heapBytes(composite.trouble);
        bytes += composite.key == null ? 0 : KEY_BYTES + composite.key.length();
        List<ProgramNode> first = composite.origin.programs();
        bytes += first.isEmpty() ? 0 : schema.input(first.get(0)).codec().heapBytes(composite.input);
        bytes += (long) MAP_ENTRY_BYTES * composite.terms.headers().size() + composite.terms.characters();
        for (EncodedValue reply : composite.replies.values()) {
            bytes += MAP_ENTRY_BYTES + reply.bytes().length;
        }
        for (Step step = composite.firstStep(); step != null; step = step.nextStep()) {
            bytes += STEP_BYTES + heapBytes(step.trouble) + heapBytes(composite, step.triggers);
        }
        int measured = (int) Math.min(Integer.MAX_VALUE, bytes + heapBytes(composite, composite.unmet));
        measuredBytes += measured - composite.heapBytes;
        dormantBytes += composite.dormant ? measured - composite.heapBytes : 0;
        composite.heapBytes = measured;
    }

    private long heapBytes(Composite composite, List<Trigger> triggers) {
        long bytes = 0;
        for (int i = 0; i < triggers.size(); i++) {
            Trigger trigger = triggers.get(i);
            bytes += TRIGGER_BYTES
                    + (trigger.wait == null
                            ? 0
                            : WAIT_BYTES + trigger.wait.key().length());
            bytes += trigger.sharesInputWith(composite)
                    ? 0
                    : schema.input(trigger.program).codec().heapBytes(trigger.input);
            bytes += trigger.received == null ? 0 : trigger.received.bytes().length;
        }
        return bytes;
    }

    private static long heapBytes(@Nullable FailureReason trouble) {
        return trouble == null
                ? 0
                : MAP_ENTRY_BYTES
                        + trouble.reason().length()
                        + (trouble.trace() == null ? 0 : trouble.trace().length());
    }

    /** About what they take on the heap, without their rows. */
    public long heapBytes() {
        return measuredBytes + (long) COMPOSITE_BYTES * fresh.size() + pagedTickets.heapBytes();
    }

    /** The part of that which running them would free. */
    public long movingBytes() {
        return heapBytes() - dormantBytes - pagedTickets.heapBytes();
    }

    /** How many of those that the open segment has admitted it still holds, ended or not. */
    public int fresh() {
        return fresh.size();
    }

    /** A composite is dormant if a wait or parking holds it, and nothing of it is under way meanwhile. */
    public void count(Composite composite) {
        boolean held =
                composite.firstStep() == null && !composite.family.groups().isEmpty();
        boolean moving = false;
        for (Step step = composite.firstStep(); step != null; step = step.nextStep()) {
            held |= step.isDormant();
            moving |= step.state() != State.BLOCKED && step.state() != State.PARKED;
        }
        setDormant(composite, held && !moving);
    }

    private void setDormant(Composite composite, boolean now) {
        if (composite.dormant != now) {
            tally(composite, -1);
            composite.dormant = now;
            tally(composite, 1);
        }
    }

    /** Adds a composite to the counts and sets of the state that it is in, or takes it out of them. */
    private void tally(Composite composite, int sign) {
        if (composite.dormant) {
            dormant += sign;
            dormantBytes += (long) sign * composite.heapBytes;
        } else {
            active[composite.origin.inlet()] += sign;
        }
        if (composite.old && sign > 0) {
            file(composite);
        } else if (composite.old && resting.remove(composite.id) == null) {
            older.remove(composite.id);
            (composite.dormant ? crowded : pending).remove(composite);
        }
    }

    private void file(Composite composite) {
        (composite.dormant ? resting : older).put(composite.id, composite);
        if (!composite.dormant) {
            pending.add(composite);
        }
    }

    /** When the oldest was admitted that is not dormant, or {@code Long.MAX_VALUE}. */
    public long oldestPending() {
        return Stream.concat(Stream.ofNullable(pending.isEmpty() ? null : pending.first()), fresh.stream())
                .filter(composite -> !composite.ended && !composite.dormant)
                .findFirst()
                .map(composite -> composite.admitted)
                .orElse(Long.MAX_VALUE);
    }

    public int size() {
        return size + paged.size();
    }

    public int dormant() {
        return dormant + paged.size();
    }

    public int active(int inlet) {
        return active[inlet];
    }

    public int[] active() {
        return active.clone();
    }
}
