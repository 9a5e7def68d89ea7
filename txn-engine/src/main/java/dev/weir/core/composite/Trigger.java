package dev.weir.core.composite;

import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.RunningCode;
import dev.weir.graph.ProgramNode;
import dev.weir.scheduler.Waits.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request, within a composite, that a program run. */
public final class Trigger implements RunningCode {
    public static final Object NO_INPUT = "";

    public final ProgramNode program;
    public Object input;

    /** How often it has been cleared for another composite. */
    private int uses;

    /** The bytes of its input, from when that was checked until its composite is first stored. */
    public byte @Nullable [] encoded;

    /** The program that made it, or null for the composite's first. */
    public final @Nullable ProgramNode source;

    /** What it still waits for, and then what came. */
    public @Nullable Wait wait;

    public @Nullable EncodedValue received;

    /** The commit whose children it still waits for, or 0. */
    public long children;

    /** Whether a call for it may have had its effect. */
    public boolean inDoubt;

    /** Whether its call has returned, and with what. This is not stored: after a crash the call is made again. */
    public boolean called;

    public @Nullable Object result;

    public Trigger(ProgramNode program, Object input, @Nullable ProgramNode source) {
        this.program = program;
        this.input = input;
        this.source = source;
    }

    /** Lets go of its input. The next composite of its origin gives it another. */
    void clear() {
        input = NO_INPUT;
        encoded = null;
        uses++;
    }

    @Override
    public int uses() {
        return uses;
    }

    @Override
    public String describe() {
        return "Program \"" + program + "\"";
    }

    /** Whether its input is the very object that its composite began with, and is stored in the same bytes. */
    @SuppressWarnings("ReferenceEquality")
    boolean sharesInputWith(Composite composite) {
        return source == null || (input == composite.input && composite.origin.hasInputFor(program));
    }

    /** Whether every source of a join is among these triggers of it. */
    public static boolean meet(ProgramNode join, List<Trigger> triggers) {
        for (ProgramNode source : join.joins()) {
            if (triggers.stream().noneMatch(trigger -> trigger.source == source)) {
                return false;
            }
        }
        return true;
    }
}
