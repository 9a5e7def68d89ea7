package dev.weir.benchmarks.disk;

import dev.weir.Composition;
import dev.weir.Index;
import dev.weir.Ordering;
import dev.weir.Program;
import dev.weir.Range;
import dev.weir.Signal;
import dev.weir.Source;
import dev.weir.Status;
import dev.weir.Table;
import dev.weir.benchmarks.harness.Bulks;
import dev.weir.benchmarks.harness.EntrantOutput;
import dev.weir.benchmarks.harness.StoreKind;
import dev.weir.engine.Batch;
import dev.weir.engine.Engine;
import dev.weir.engine.Submission;
import dev.weir.saga.Saga;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * One run on state that outgrows the heap. Arguments: {@code keys}, {@code sagas}, {@code readings}, {@code ledger},
 * {@code memory} or {@code open}; a size; the number of transfers, for the last three; and a word that sets its store apart.
 * It ends as by a kill, and {@code open} opens a ledger again.
 */
public final class OnDiskRun {
    static final String FIRST_KEYS = "invocations a second, first twentieth";
    static final String LAST_KEYS = "invocations a second, last twentieth";
    static final String STARTED = "sagas started a second";
    static final String FINISHED = "sagas finished a second";
    static final String OPEN = "milliseconds to open";
    static final String LAST_HOUR = "microseconds for a device's last hour";

    private static final int PARTS = 20;
    private static final int DEVICES = 1000;
    private static final int ROUNDS_OF_QUERIES = 5;
    private static final int MINUTES = 60;

    /** It has no factor in common with a likely size, so its multiples visit every number once. */
    private static final long STRIDE = 2_147_483_647L;

    record Reading(int device, long minute) {}

    private static final Table<Reading, Double> READINGS =
            Table.of("readings", Reading.class, Double.class).onDisk();
    private static final Index<Reading, Double, Reading> BY_TIME =
            READINGS.orderedIndex("time", Reading.class, (key, value) -> key);
    private static final Table<Boolean, Long> SUM = Table.of("sum", Boolean.class, Long.class);
    private static final Source<Reading> SENSORS = Source.of("sensors", Reading.class);
    private static final Program<Long> ADD = Program.of("add", Long.class);
    private static final Program<Reading> KEEP = Program.of("keep", Reading.class);
    private static final Signal<Boolean> APPROVAL = Signal.of("approval", Boolean.class);

    // spotless:off
    private static final Composition COMPOSITION = Composition.builder("on-disk")
            .tables(SUM, READINGS)
            .indexes(BY_TIME)
            .stream(SENSORS, KEEP)
            .program(ADD, p -> p.runs((tx, amount) -> tx.put(SUM, true, tx.get(SUM, true).orElse(0L) + amount)))
            .program(KEEP, p -> p.runs((tx, reading) -> tx.put(READINGS, reading, 1.0)))
            .build();

    private static final Saga<Long, Long> ORDER = Saga.of("order", Long.class).keyedBy(OnDiskRun::key)
            .await("approve", APPROVAL, Duration.ofDays(30), (number, approved) -> approved)
            .transact("count", (tx, number) -> tx.put(SUM, true, tx.get(SUM, true).orElse(0L) + number)).stands()
            .build();
    // spotless:on

    private OnDiskRun() {}

    public static void main(String[] args) {
        String part = args[0];
        int size = Integer.parseInt(args[1]);
        String name = part.replace("open", "ledger") + size + args[3];
        String verdict = switch (part) {
            case "keys" -> verdict(keys(StoreKind.open(COMPOSITION, name), size));
            case "sagas" -> verdict(sagas(name, size));
            case "readings" -> verdict(readings(StoreKind.open(COMPOSITION, name), size));
            default -> ledger(name, part, new DiskLedger(!part.equals("memory"), size, Integer.parseInt(args[2])));
        };
        System.out.println(verdict);
        Runtime.getRuntime().halt(0);
    }

    private static String verdict(boolean right) {
        return right ? Accounts.RIGHT : Accounts.WRONG;
    }

    private static boolean keys(Engine engine, int count) {
        int part = Math.max(1, count / PARTS);
        long first = invoke(engine, 0).outcome().join().id();
        for (int from = 0; from < PARTS * part; from += part) {
            long began = System.nanoTime();
            for (int number = from + 1; number <= from + part; number++) {
                invoke(engine, number);
            }
            engine.awaitIdle();
            if (from == 0 || from == (PARTS - 1) * part) {
                EntrantOutput.printRate(from == 0 ? FIRST_KEYS : LAST_KEYS, part, began);
            }
        }
        return invoke(engine, 0).outcome().join().id() == first && sum(engine) == (long) PARTS * part + 1;
    }

    private static Submission invoke(Engine engine, long number) {
        return engine.invoke(ADD, Batch.of(1L).idempotencyKey(key(number)));
    }

    private static String key(long number) {
        SplittableRandom random = new SplittableRandom(number);
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private static long sum(Engine engine) {
        return engine.read(view -> view.get(SUM, true).orElse(0L));
    }

    /** They all wait, the engine is closed and opened, and they are signalled in another order than they began in. */
    private static boolean sagas(String name, int count) {
        long began = System.nanoTime();
        try (Engine engine = StoreKind.open(ORDER.composition(SUM), name)) {
            for (long number = 0; number < count; number++) {
                ORDER.start(engine, number);
            }
            engine.awaitIdle();
            EntrantOutput.printRate(STARTED, count, began);
        }
        began = System.nanoTime();
        Engine engine = StoreKind.open(ORDER.composition(SUM), name);
        EntrantOutput.print(OPEN, (System.nanoTime() - began) / 1e6);
        boolean allWaited = engine.stats().waiting() == count;
        began = System.nanoTime();
        for (long turn = 0; turn < count; turn++) {
            var unused = ORDER.handle(engine, key(turn * STRIDE % count)).signal(APPROVAL, true);
        }
        engine.awaitIdle();
        EntrantOutput.printRate(FINISHED, count, began);
        return allWaited
                && engine.stats().unfinished() == 0
                && engine.stats().ended().getOrDefault(Status.COMPLETED, 0L) == 2L * count
                && sum(engine) == (long) count * (count - 1) / 2;
    }

    private static String ledger(String name, String part, DiskLedger ledger) {
        Composition composition = ledger.composition(Ordering.BATCH, true);
        long began = System.nanoTime();
        Engine engine = StoreKind.open(composition, name);
        if (part.equals("open")) {
            EntrantOutput.print(OPEN, (System.nanoTime() - began) / 1e6);
        } else {
            ledger.open(engine);
            ledger.transfer(engine);
        }
        return ledger.verdict(engine);
    }

    private static boolean readings(Engine engine, int count) {
        int minutes = Math.max(MINUTES, count / DEVICES);
        Bulks.submit(engine, SENSORS, 0, minutes * DEVICES, number -> new Reading(number % DEVICES, number / DEVICES));
        boolean right = lastHours(engine, minutes);
        long began = System.nanoTime();
        right &= lastHours(engine, minutes);
        EntrantOutput.print(LAST_HOUR, (System.nanoTime() - began) / 1e3 / (ROUNDS_OF_QUERIES * DEVICES));
        return right;
    }

    private static boolean lastHours(Engine engine, int minutes) {
        boolean right = true;
        for (int query = 0; query < ROUNDS_OF_QUERIES * DEVICES; query++) {
            int device = query % DEVICES;
            Range<Reading> hour =
                    Range.from(new Reading(device, minutes - MINUTES)).below(new Reading(device, minutes));
            right &= engine.read(view -> view.range(BY_TIME, hour).size()) == MINUTES;
        }
        return right;
    }
}
