package dev.weir.host;

import dev.weir.WeirException;
import dev.weir.core.Load;
import dev.weir.core.Parcel;
import dev.weir.core.Settings;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.StreamNode;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds submitters back at the caps. An inlet's use is what has entered and is not yet durable, plus what was
 * unfinished at the last durable seal. A derived stream cannot be held back itself, so at its cap whatever feeds it is.
 */
public final class Room {
    /** The derived streams that some input may come to feed, and whether it may send a signal. */
    private record Effect(List<Integer> streams, boolean signals) {}

    /** A parcel was checked against a composition that has since been replaced. */
    static final class Outdated extends RuntimeException {
        Outdated() {
            super(null, null, false, false);
        }
    }

    private final Settings settings;
    private final Vitals vitals;
    private final IdentityHashMap<List<ProgramNode>, Effect> effects = new IdentityHashMap<>();
    private long[] entered;
    private long[] enteredBytes;
    private long parcels;
    private boolean held;
    private Load load;
    private @Nullable WeirException closed;

    Room(Graph graph, Settings settings, Vitals vitals) {
        this.vitals = vitals;

        this.settings = settings;
        int inlets = graph.streams().size() + 1;
        entered = new long[inlets];
        enteredBytes = new long[inlets];
        load = new Load(graph, new int[inlets], new long[inlets], new long[inlets], 0, 0, List.of(), 0);
    }

    /** Lets a parcel in if no cap has been reached. If it had to fit as well, small ones could starve a large one. */
    public synchronized boolean tryEnter(Parcel parcel) {
        if (closed != null) {
            throw new WeirException(String.valueOf(closed.getMessage()), closed);
        }
        vitals.requireWithinBudgets();
        if (held) {
            return false;
        }
        if (parcel.graph() != load.graph()) {
            throw new Outdated();
        }
        int inlet = parcel.inlet();
        long count = entered[inlet] - load.arrived()[inlet] + load.active()[inlet];
        long bytes = enteredBytes[inlet] - load.arrivedBytes()[inlet];
        if (count >= settings.maxUnfinished || bytes >= settings.maxUndurable || isFullBeyond(parcel)) {
            return false;
        }
        parcels++;
        entered[inlet] += parcel.size();
        enteredBytes[inlet] += parcel.bytes();
        return true;
    }

    private boolean isFullBeyond(Parcel parcel) {
        Effect effect = effects.computeIfAbsent(parcel.programs(), this::effectOf);
        for (int stream : effect.streams()) {
            if (isAtCap(load, stream)) {
                return true;
            }
        }
        return isAtCapOnWaiting(load, effect.signals());
    }

    /** For a host whose input stands in one line, and waits at the heap budget: whether every inlet has room. */
    public boolean takesAnyInput(Load sealed, boolean signals) {
        // The last inlet is that of timers, which keep their own cap.
        return IntStream.range(0, sealed.active().length - 1).noneMatch(inlet -> isAtCap(sealed, inlet))
                && vitals.isWithinHeapBudget(sealed)
                && !isAtCapOnWaiting(sealed, signals);
    }

    private boolean isAtCap(Load sealed, int inlet) {
        return sealed.active()[inlet] >= settings.maxUnfinished;
    }

    private boolean isAtCapOnWaiting(Load sealed, boolean signals) {
        return sealed.waiting() >= settings.maxWaiting && !signals;
    }

    /** Whether input that starts these programs may end a wait, and so must get past the cap on waiting. */
    public synchronized boolean maySignal(List<ProgramNode> first) {
        return effects.computeIfAbsent(first, this::effectOf).signals();
    }

    private Effect effectOf(List<ProgramNode> first) {
        Graph graph = load.graph();
        Set<ProgramNode> reached = new HashSet<>();
        BitSet streams = new BitSet();
        Deque<ProgramNode> frontier = new ArrayDeque<>(first);
        while (!frontier.isEmpty()) {
            ProgramNode program = frontier.remove();
            if (reached.add(program)) {
                program.spec().triggerable().forEach(next -> frontier.add(graph.program(next)));
                for (StreamNode stream :
                        program.spec().emits.stream().map(graph::stream).toList()) {
                    streams.set(stream.index());
                    frontier.addAll(stream.programs());
                }
            }
        }
        return new Effect(
                streams.stream().boxed().toList(),
                reached.stream().anyMatch(program -> !program.spec().signals.isEmpty()));
    }

    synchronized void enter(Parcel parcel) {
        try {
            while (!tryEnter(parcel)) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WeirException("The thread was interrupted while it waited for room. Nothing was submitted.", e);
        }
    }

    /** Lets nothing in until {@link #reopen}, and says how many parcels it has let in so far. */
    synchronized long hold() {
        if (held) {
            throw new WeirException("The composition is already being changed.");
        }
        held = true;
        return parcels;
    }

    synchronized void reopen() {
        held = false;
        notifyAll();
    }

    synchronized void update(Load durable) {
        if (durable.graph() != load.graph()) {
            entered = new long[durable.arrived().length];
            enteredBytes = new long[entered.length];
            effects.clear();
        }
        load = durable;
        notifyAll();
    }

    synchronized void close(WeirException why) {
        closed = why;
        notifyAll();
    }
}
