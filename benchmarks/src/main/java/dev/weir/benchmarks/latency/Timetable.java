package dev.weir.benchmarks.latency;

import java.util.concurrent.locks.LockSupport;

/** Evenly spaced moments, which never move however late the work is. */
record Timetable(long start, double nanosApart) {
    static Timetable fromNow(double perSecond) {
        return new Timetable(System.nanoTime(), 1e9 / perSecond);
    }

    long due(int number) {
        return start + (long) (number * nanosApart);
    }

    /** Parks, since spinning would take a core from what is measured. */
    void await(int number) {
        for (long early = due(number) - System.nanoTime(); early > 0; early = due(number) - System.nanoTime()) {
            LockSupport.parkNanos(early);
        }
    }
}
