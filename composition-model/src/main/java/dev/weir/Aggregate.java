package dev.weir;

import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Window} sums up tuples without keeping them.
 *
 * @param type the stored type of a summary
 * @param single the summary of one tuple
 * @param merge the summary of two summaries, the earlier first. It must be associative, and for a window by event time,
 *     whose tuples may come out of order, commutative too.
 * @param inverse takes the second summary out of the first, for a rollback; null if that cannot be done
 */
public record Aggregate<T, A>(
        Type<A> type,
        Function<T, A> single,
        BinaryOperator<A> merge,
        @Nullable BinaryOperator<A> inverse) {
    /** The summary of {@link #mean}. */
    public record Mean(double sum, long count) {
        public double value() {
            return sum / count;
        }
    }

    public Aggregate(Type<A> type, Function<T, A> single, BinaryOperator<A> merge) {
        this(type, single, merge, null);
    }

    public static <T, A> Aggregate<T, A> of(Class<A> type, Function<T, A> single, BinaryOperator<A> merge) {
        return new Aggregate<>(Type.of(type), single, merge);
    }

    /** One like this from which a rollback takes its tuples out again. */
    public Aggregate<T, A> withInverse(BinaryOperator<A> inverse) {
        return new Aggregate<>(type, single, merge, inverse);
    }

    public static <T> Aggregate<T, Long> count() {
        return sum(tuple -> 1);
    }

    /** A sum that overflows throws, and never wraps around. */
    public static <T> Aggregate<T, Long> sum(ToLongFunction<T> amount) {
        return new Aggregate<>(Type.of(Long.class), amount::applyAsLong, Math::addExact, Math::subtractExact);
    }

    /** Its summary has the sum and the count too. */
    public static <T> Aggregate<T, Mean> mean(ToDoubleFunction<T> value) {
        return new Aggregate<>(
                Type.of(Mean.class),
                tuple -> new Mean(value.applyAsDouble(tuple), 1),
                (one, other) -> new Mean(one.sum() + other.sum(), one.count() + other.count()),
                (all, part) -> new Mean(all.sum() - part.sum(), all.count() - part.count()));
    }

    public static <T, A extends Comparable<? super A>> Aggregate<T, A> min(Class<A> type, Function<T, A> value) {
        return of(type, value, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    public static <T, A extends Comparable<? super A>> Aggregate<T, A> max(Class<A> type, Function<T, A> value) {
        return of(type, value, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** The greatest tuples, greatest first. Of those that the order calls equal, the earlier is kept. */
    public static <T> Aggregate<T, List<T>> top(int most, Class<T> type, Comparator<? super T> order) {
        if (most < 1) {
            throw new IllegalArgumentException("A top list holds at least 1 tuple, not " + most + ".");
        }
        return new Aggregate<>(
                Type.listOf(type),
                List::of,
                (earlier, later) -> Stream.concat(earlier.stream(), later.stream())
                        .sorted(order.reversed())
                        .limit(most)
                        .toList());
    }
}
