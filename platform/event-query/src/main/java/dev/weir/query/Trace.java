package dev.weir.query;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The instants at which a signal changes. It is false before the first, so they are rises and falls by turns. */
final class Trace {
    private final long[] changes;

    Trace(long[] changes) {
        this.changes = changes;
    }

    /** Gathers reports in any order. Of several at one instant, the last stands. */
    static final class Builder {
        /** Each is a time, shifted left, with the state in the lowest bit. */
        private final LongStream.Builder reports = LongStream.builder();

        void add(long time, boolean state) {
            reports.add(time << 1 | (state ? 1 : 0));
        }

        Trace build() {
            long[] given = reports.build().toArray();
            long[] times =
                    Arrays.stream(given).map(report -> report >> 1).sorted().toArray();
            // A search for one time always finds the same one of its repeats.
            BitSet used = new BitSet(times.length);
            BitSet states = new BitSet(times.length);
            for (long report : given) {
                int place = Arrays.binarySearch(times, report >> 1);
                used.set(place);
                states.set(place, (report & 1) == 1);
            }
            LongStream.Builder changes = LongStream.builder();
            boolean state = false;
            for (int place = used.nextSetBit(0); place >= 0; place = used.nextSetBit(place + 1)) {
                if (states.get(place) != state) {
                    state = !state;
                    changes.add(times[place]);
                }
            }
            return new Trace(changes.build().toArray());
        }
    }

    int size() {
        return changes.length;
    }

    /** The time of a change, or {@code Long.MAX_VALUE} past the last. */
    long change(int number) {
        return number < changes.length ? changes[number] : Long.MAX_VALUE;
    }

    LongStream rises() {
        return IntStream.range(0, (changes.length + 1) / 2).mapToLong(event -> changes[2 * event]);
    }
}
