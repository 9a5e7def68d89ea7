package dev.weir.benchmarks.disk;

import dev.weir.Composition;
import dev.weir.Ordering;
import dev.weir.benchmarks.harness.EntrantOutput;
import dev.weir.benchmarks.harness.StoreKind;
import dev.weir.core.common.EngineSettings;
import dev.weir.disk.DiskMaps;
import dev.weir.disk.LocalFile;
import dev.weir.disk.SortedFile;
import dev.weir.engine.Engine;
import dev.weir.engine.Options;
import dev.weir.host.embedded.EmbeddedHost;
import dev.weir.host.store.StoreOpener;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * The ledger on a disk that takes a millisecond for each row, and serves any number at once. Arguments: accounts, transfers,
 * the order of the unit, and whether the engine can guess its keys.
 */
public final class SlowDiskRun {
    static final String READS = "reads under way at once";

    private static final long READ_NANOS = 1_000_000;

    private SlowDiskRun() {}

    /** With default options, and the local file behind something else. */
    private static Engine open(Composition composition, String name, UnaryOperator<SortedFile> wrapper) {
        EngineSettings defaults = (EngineSettings) Options.defaults();
        Path directory = Path.of(name + "-tables-" + StoreKind.chosen().id());
        SortedFile file = new LocalFile(directory, null, DiskMaps.cacheBytes(defaults.heapBudget));
        return EmbeddedHost.start(
                stored -> composition,
                ((StoreOpener) StoreKind.location(name))::open,
                new DiskMaps(wrapper.apply(file), defaults.heapBudget),
                defaults);
    }

    public static void main(String[] args) {
        DiskLedger ledger = new DiskLedger(true, Integer.parseInt(args[0]), Integer.parseInt(args[1]));
        AtomicBoolean slow = new AtomicBoolean();
        LongAdder waited = new LongAdder();
        Engine engine = open(
                ledger.composition(Ordering.valueOf(args[2]), Boolean.parseBoolean(args[3])),
                "slow" + args[2] + args[3],
                file -> (SortedFile) Proxy.newProxyInstance(
                        SortedFile.class.getClassLoader(),
                        new Class<?>[] {SortedFile.class},
                        (proxy, method, given) -> {
                            if (slow.get() && method.getName().equals("get")) {
                                long began = System.nanoTime();
                                LockSupport.parkNanos(READ_NANOS);
                                waited.add(System.nanoTime() - began);
                            }
                            return method.invoke(file, given);
                        }));
        ledger.open(engine);
        slow.set(true);
        long began = System.nanoTime();
        ledger.transfer(engine);
        // With reads on the core's thread this could not pass 1.
        EntrantOutput.print(READS, waited.doubleValue() / (double) (System.nanoTime() - began));
        System.out.println(ledger.verdict(engine));
        Runtime.getRuntime().halt(0);
    }
}
