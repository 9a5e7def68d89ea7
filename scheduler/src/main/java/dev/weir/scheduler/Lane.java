package dev.weir.scheduler;

import dev.weir.graph.UnitNode;
import dev.weir.graph.UnitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Composites in the order of their admission: those of one stream, or of one key. Each unit that keeps this order has
 * a gate, which points at the earliest composite that can still reach the unit. Only that one may start it. A gate
 * moves forward only, so it passes each composite once.
 */
final class Lane {
    final UnitSet gated;
    private final Runnable whenEmpty;
    private final @Nullable Turn[] gates;
    private @Nullable Turn head;
    private @Nullable Turn tail;

    /** When one of its composites last stopped holding the others up by a wait, back-off, pause or parking. */
    long heldUntil = Task.NOT_YET;

    Lane(UnitSet gated, int units, Runnable whenEmpty) {
        this.gated = gated;
        this.whenEmpty = whenEmpty;
        this.gates = new Turn[units];
    }

    @Nullable
    Turn head() {
        return head;
    }

    Turn join(Place place) {
        Turn turn = new Turn(this, place);
        turn.earlier = tail;
        if (tail == null) {
            head = turn;
        } else {
            tail.later = turn;
        }
        tail = turn;
        for (int word = 0; word < gated.words(); word++) {
            for (long bits = place.reachWord(word) & gated.word(word); bits != 0; bits &= bits - 1) {
                int unit = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                if (gates[unit] == null) {
                    gates[unit] = turn;
                }
            }
        }
        return turn;
    }

    /** The earliest composite that can still reach a unit, if the unit keeps this order. */
    @Nullable
    Turn gate(UnitNode unit) {
        return gates[unit.index()];
    }

    boolean admits(Turn turn, UnitNode unit) {
        return gates[unit.index()] == turn || !gated.contains(unit);
    }

    /** Moves on the gates of the units that a composite could reach and no longer can. */
    void pass(Turn turn, UnitSet formerReach, Consumer<Place> inTurn) {
        for (int word = 0; word < gated.words(); word++) {
            long lost = formerReach.word(word) & gated.word(word) & ~turn.place.reachWord(word);
            for (; lost != 0; lost &= lost - 1) {
                int unit = word * Long.SIZE + Long.numberOfTrailingZeros(lost);
                if (gates[unit] == turn) {
                    moveGate(unit, turn, inTurn);
                }
            }
        }
    }

    private void moveGate(int unit, Turn from, Consumer<Place> inTurn) {
        Turn next = from.later;
        while (next != null && !next.place.reaches(unit)) {
            next = next.later;
        }
        gates[unit] = next;
        if (next != null) {
            inTurn.accept(next.place);
        }
    }

    /** Takes out a composite at which no gate points. */
    void leave(Turn turn) {
        if (turn.earlier == null) {
            head = turn.later;
        } else {
            turn.earlier.later = turn.later;
        }
        if (turn.later == null) {
            tail = turn.earlier;
        } else {
            turn.later.earlier = turn.earlier;
        }
        // A dead turn in the old generation would otherwise keep every later one alive through young collections.
        turn.earlier = null;
        turn.later = null;
        if (head == null) {
            whenEmpty.run();
        }
    }
}
