package dev.weir.benchmarks.disk;

import dev.weir.Ordering;
import dev.weir.benchmarks.harness.Check;
import dev.weir.benchmarks.harness.Entrant;
import dev.weir.benchmarks.harness.Figure;
import dev.weir.benchmarks.harness.Jar;
import dev.weir.benchmarks.harness.MainClass;
import dev.weir.benchmarks.harness.Setting;
import dev.weir.benchmarks.harness.Target;
import dev.weir.benchmarks.harness.WorkloadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Idempotency keys, waiting sagas, a ledger and readings that outgrow a heap of 256 MB. The targets are for ten times these
 * sizes.
 */
public final class OnDiskWorkload {
    /** What keeps the local file. */
    private enum LocalMap {
        MVSTORE("MVStore", Jar.BENCHMARKS),
        ROCKSDB("RocksDB", Jar.BENCHMARKS_ON_ROCKSDB);

        final String label;
        final Jar jar;

        LocalMap(String label, Jar jar) {
            this.label = label;
            this.jar = jar;
        }
    }

    /** A table in memory holds so many with room to spare. */
    private static final int FITTING_ACCOUNTS = 200_000;

    /** What Weir's RocksDB takes outside the heap at the most, in these runs. */
    private static final int NATIVE_MEGABYTES = 96;

    private final Setting setting;
    private final List<Entrant> entrants = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();
    private final int invocations;
    private final int sagas;
    private final int accounts;
    private final int transfers;
    private final int readings;

    private OnDiskWorkload(Setting setting) {
        this.setting = setting;
        invocations = setting.sized(2_000_000);
        sagas = setting.sized(500_000);
        accounts = setting.sized(1_000_000);
        transfers = setting.sized(400_000);
        readings = setting.sized(5_000_000);
    }

    public static WorkloadPlan plan(Setting setting) {
        return new OnDiskWorkload(setting).plan();
    }

    private WorkloadPlan plan() {
        Entrant inMemory = add(
                "memory",
                "ledger in memory",
                MainClass.of(
                        OnDiskRun.class, "memory", Math.min(accounts, FITTING_ACCOUNTS), transfers, LocalMap.MVSTORE));
        MainClass flinkMain =
                MainClass.of(Jar.FLINK, "dev.weir.benchmarks.flink.FlinkLedger", accounts, transfers, NATIVE_MEGABYTES);
        Entrant flink = Entrant.of("flink-rocksdb", "Flink 2.3, RocksDB", small(flinkMain), right())
                .surviving("the last checkpoint, taken each second")
                .differing("stores no input; one chained task, with " + NATIVE_MEGABYTES + " MB for RocksDB");
        entrants.add(flink);
        for (LocalMap map : LocalMap.values()) {
            plan(map, inMemory, flink);
        }
        slow("ordered", Ordering.BATCH, true);
        slow("ordered-unguessed", Ordering.BATCH, false);
        slow("unordered-unguessed", Ordering.NONE, false);
        String method = String.format(
                Locale.ROOT,
                "With `-Xmx256m`, no other flag and default options: %,d invocations with random idempotency keys; %,d sagas"
                        + " that wait, and are signalled after a restart; %,d transfers by Zipf's law among %,d accounts of 200"
                        + " bytes, a tenth of them, and up to %,d in memory; an open after such a process has halted; and one of"
                        + " 1,000 devices' last hour among %,d readings, and among a tenth of them. A slow disk takes 1 ms a row.",
                invocations,
                sagas,
                transfers,
                accounts,
                FITTING_ACCOUNTS,
                readings);
        return new WorkloadPlan("on-disk", method, WorkloadPlan.Input.NONE, entrants, targets, List.of());
    }

    private void plan(LocalMap map, Entrant inMemory, Entrant flink) {
        int fewAccounts = Math.max(1, accounts / 10);
        Entrant keys = add(map, "keys", "keys", invocations, 0);
        add(map, "sagas", "sagas", sagas, 0);
        Entrant ledger = add(map, "ledger", "ledger", accounts, transfers);
        add(map, "ledger-tenth", "ledger", fewAccounts, transfers);
        Entrant open = add(map, "ledger-open", "open", accounts, transfers);
        Entrant openTenth = add(map, "ledger-tenth-open", "open", fewAccounts, transfers);
        Entrant hour = add(map, "readings", "readings", readings, 0);
        Entrant hourTenth = add(map, "readings-tenth", "readings", readings / 10, 0);
        String on = ", with " + map.label;
        Figure rate = ledger.figure(Accounts.TRANSFERS);
        targets.addAll(List.of(
                Target.atLeast(
                        0.7,
                        "The last idempotency keys, to the first" + on,
                        keys.figure(OnDiskRun.LAST_KEYS),
                        keys.figure(OnDiskRun.FIRST_KEYS)),
                Target.atLeast(
                        0.3, "The ledger on disk, to one in memory" + on, rate, inMemory.figure(Accounts.TRANSFERS)),
                Target.atLeast(
                        2, "The ledger on disk, to Flink on RocksDB" + on, rate, flink.figure(Accounts.TRANSFERS)),
                Target.atMost(
                        2,
                        "An open, to one at a tenth of the size" + on,
                        open.figure(OnDiskRun.OPEN),
                        openTenth.figure(OnDiskRun.OPEN)),
                Target.atMost(
                        2,
                        "A device's last hour, to a tenth of the size" + on,
                        hour.figure(OnDiskRun.LAST_HOUR),
                        hourTenth.figure(OnDiskRun.LAST_HOUR))));
    }

    /** Its size does not matter, as long as most rows are not cached. */
    private void slow(String name, Ordering order, boolean guessable) {
        add(
                "slow-" + name,
                "ledger on a slow disk, " + name.replace("-", ", "),
                MainClass.of(
                        SlowDiskRun.class, Math.min(accounts, 300_000), Math.min(transfers, 8000), order, guessable));
    }

    private Entrant add(LocalMap map, String name, String part, int size, int more) {
        return add(
                map.name().toLowerCase(Locale.ROOT) + "-" + name,
                map.label + ", " + name.replace('-', ' '),
                MainClass.of(map.jar, OnDiskRun.class.getName(), part, size, more, map));
    }

    private Entrant add(String id, String label, MainClass main) {
        Entrant entrant = Entrant.of("weir-" + id, "Weir, " + label, small(main), right())
                .surviving("all that was acknowledged")
                .on(setting.store());
        entrants.add(entrant);
        return entrant;
    }

    private static MainClass small(MainClass main) {
        return main.untuned().withFlag("-Xmx256m");
    }

    private static Check right() {
        return Check.equalTo(() -> Accounts.RIGHT);
    }
}
