package dev.weir.query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A random query, with what it must do on given signals.
 *
 * @param life its UNTIL in ticks, or -1
 */
record Trial(Formula formula, int window, int life, boolean once) {
    static final int TICKS = 48;

    static Trial random(Random random, boolean[][] signals) {
        int until = random.nextInt(8);
        int window = random.nextInt(4) == 0 ? random.nextInt(30) : 1 + random.nextInt(8);
        Formula formula = Formula.random(
                random,
                1 + random.nextInt(3),
                drawn -> !Formula.events(drawn.values(signals, window)).isEmpty());
        return new Trial(formula, window, until == 0 ? random.nextInt(TICKS) : -1, until == 1);
    }

    static boolean[][] signals(Random random) {
        boolean[][] signals = new boolean[Formula.SIGNALS][TICKS];
        for (boolean[] signal : signals) {
            int calm = 2 + random.nextInt(5);
            for (int tick = 0; tick < TICKS; tick++) {
                signal[tick] = tick == 0 ? random.nextBoolean() : signal[tick - 1] ^ (random.nextInt(calm) == 0);
            }
        }
        return signals;
    }

    /** Every change, some repeats, and all signals at the first and last tick; in a random order. */
    static List<Report> reportsAt(int tick, Instant time, boolean[][] signals, Random random) {
        List<Report> reports = new ArrayList<>();
        for (int signal = 0; signal < signals.length; signal++) {
            boolean state = signals[signal][tick];
            if (tick % (TICKS - 1) == 0 || state != signals[signal][tick - 1] || random.nextInt(10) == 0) {
                reports.add(new Report("t", "s" + signal, state, time));
            }
        }
        Collections.shuffle(reports, random);
        return reports;
    }

    String text(String unit) {
        return "SELECT h FROM t WHEN " + formula.text(unit) + " WITHIN " + window + unit
                + (once ? " UNTIL true" : life >= 0 ? " UNTIL " + life + unit : "");
    }

    /** The query's signal from a tick on, as if nothing had come before. */
    boolean[] values(boolean[][] signals, int start) {
        return formula.values(
                Arrays.stream(signals)
                        .map(signal -> Arrays.copyOfRange(signal, start, TICKS))
                        .toArray(boolean[][]::new),
                window);
    }

    /** Such as "fire 3", "fire 9", "end 20". */
    List<String> expected(boolean[][] signals, int start) {
        boolean[] values = values(signals, start);
        List<String> told = new ArrayList<>();
        for (int t = 0; t < values.length; t++) {
            boolean fires = t != life && values[t] && (t == 0 || !values[t - 1]);
            if (fires) {
                told.add("fire " + (start + t));
            }
            if (t == life || (fires && once)) {
                told.add("end " + (start + t));
                break;
            }
        }
        return told;
    }
}
