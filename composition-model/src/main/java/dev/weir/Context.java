package dev.weir;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a transaction or a call knows of its composite. */
public interface Context {
    /** The composite's id. Ids rise, with gaps, and a store never uses one twice. */
    long id();

    Optional<String> batchKey();

    /** The batch's own time, a timer's due time, or else the time of admission. To the millisecond. */
    Instant eventTime();

    Map<String, String> headers();

    /**
     * For a program that runs {@link ProgramBuilder#once once} or {@link ProgramBuilder#joins joins}, the inputs of all
     * its triggers in the order that they came; for any other, its one input.
     *
     * @param self the running program, which types the result
     */
    <I> List<I> inputs(Program<I> self);

    /** In a program that {@link Tx#await} triggered: the signal's payload, or empty if the deadline came first. */
    <S> Optional<S> received(Signal<S> signal);

    /** In a compensation: what the transaction left. Empty if it left nothing, and so in every cleanup. */
    <M> Optional<M> memo(Memo<M> memo);
}
