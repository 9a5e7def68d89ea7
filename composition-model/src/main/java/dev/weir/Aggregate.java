package dev.weir;

import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * How a {@link Window} sums up tuples without keeping them.
 *
 * @param type the stored type of a summary
 * @param single the summary of one tuple
 * @param merge the summary of two summaries, the earlier first. It must be associative, and for a window by event time,
 *     whose tuples may come out of order, commutative too.
 */
public record Aggregate<T, A>(Type<A> type, Function<T, A> single, BinaryOperator<A> merge) {
    public static <T, A> Aggregate<T, A> of(Class<A> type, Function<T, A> single, BinaryOperator<A> merge) {
        return new Aggregate<>(Type.of(type), single, merge);
    }
}
