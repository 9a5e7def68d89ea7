package dev.weir.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bank.Audit;
import dev.weir.bank.Bank;
import dev.weir.bank.Books;
import dev.weir.bank.Customers;
import dev.weir.bank.Transfer;
import dev.weir.bank.Verdict;
import dev.weir.checker.Checker;
import dev.weir.engine.Outcome;
import dev.weir.engine.Subscription;
import dev.weir.testbroker.TestBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real worker processes on a real broker, with transfers in flight at every mishap. */
class BankFailoverTest {
    private static final int PARTITIONS = 4;
    private static final int IN_FLIGHT = 200;
    private static final int TIMEOUT_MILLIS = 4000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A worker, which ends when its standard input does. */
    public static final class BankWorker {
        public static void main(String[] args) throws IOException {
            try (Cluster cluster = Cluster.connect(Bank.composition(), options(args[0]))) {
                var unused = cluster.work(Path.of(args[1])).exceptionally(failure -> {
                    failure.printStackTrace();
                    return null;
                });
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    @TempDir
    Path directory;

    private final TestBroker broker = TestBroker.shared();
    private final List<Process> workers = new ArrayList<>();
    private final Customers customers = new Customers(400, 7);
    private final Map<Long, CompletableFuture<Outcome>> outcomes = new ConcurrentHashMap<>();
    private final Semaphore room = new Semaphore(IN_FLIGHT);
    private volatile boolean loading = true;

    private static ClusterOptions options(String address) {
        return ClusterOptions.at(address)
                .partitions(PARTITIONS)
                .recordHistory()
                .kafka(Map.of(
                        "num.stream.threads",
                        1,
                        "session.timeout.ms",
                        TIMEOUT_MILLIS,
                        "heartbeat.interval.ms",
                        300,
                        "transaction.timeout.ms",
                        TIMEOUT_MILLIS));
    }

    @AfterEach
    void stop() {
        loading = false;
        workers.forEach(worker -> worker.destroyForcibly().onExit().join());
    }

    @Test
    void moneyIsConservedAndEachTransferEndsOnceThroughAKillAJoinAndARestartOfTheBroker() throws Exception {
        try (Cluster bank = Cluster.connect(Bank.composition(), options(broker.address()))) {
            startWorker();
            startWorker();
            awaitWorkers(2);
            bank.submitAll(Bank.OPENINGS, customers.openings()).outcomes().join();
            bank.submitAll(Bank.CLOSINGS, customers.closings()).outcomes().join();
            CompletableFuture<Void> load =
                    CompletableFuture.runAsync(() -> load(bank), body -> new Thread(body).start());

            awaitProgress();
            workers.get(0).destroyForcibly().waitFor();
            startWorker();
            awaitProgress();
            awaitWorkers(2);
            awaitProgress();
            broker.stop();
            awaitStandstill();
            broker.resume();
            awaitProgress();
            loading = false;
            load.join();
            bank.awaitIdle();

            checkBooks(bank);
            checkEndings(bank);
            for (int partition = 0; partition < PARTITIONS; partition++) {
                Path history = directory.resolve(partition + ".jsonl");
                bank.writeHistory(partition, history);
                assertThat(Files.readString(history)).contains("\"compensate\"");
                assertThat(Checker.check(history, Checker.Option.FINISHED).violations())
                        .isEmpty();
            }
        }
    }

    private void startWorker() throws IOException {
        Path own = directory.resolve("worker-" + workers.size());
        workers.add(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        BankWorker.class.getName(),
                        broker.address(),
                        own.toString())
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", own.getFileName() + ".log").toFile())
                .start());
    }

    /** Until so many have partitions, and no other is in the group. */
    private void awaitWorkers(int count) {
        try (Admin admin = Admin.create(broker.clientSettings())) {
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(admin.describeConsumerGroups(List.of("weir-bank"))
                                    .all()
                                    .get()
                                    .get("weir-bank")
                                    .members())
                            .hasSize(count)
                            .allMatch(member ->
                                    !member.assignment().topicPartitions().isEmpty()));
        }
    }

    private void load(Cluster bank) {
        for (long id = 1; loading; id++) {
            room.acquireUninterruptibly();
            outcomes.put(
                    id,
                    bank.submit(Bank.TRANSFERS, customers.transfer(id))
                            .outcome()
                            .whenComplete((outcome, failure) -> room.release()));
        }
    }

    /** Until all that is in flight now has ended, and as much again. */
    private void awaitProgress() {
        int sent = outcomes.size();
        await().atMost(PATIENCE)
                .until(() -> outcomes.size() > sent + 2 * IN_FLIGHT
                        && LongStream.rangeClosed(1, sent)
                                .allMatch(id -> outcomes.get(id).isDone()));
    }

    /** Until nothing has ended for so long that sessions and open transactions have timed out. */
    private void awaitStandstill() {
        AtomicInteger sent = new AtomicInteger();
        await().atMost(PATIENCE)
                .during(Duration.ofMillis(TIMEOUT_MILLIS))
                .until(() -> sent.getAndSet(outcomes.size()) == outcomes.size());
    }

    private void checkBooks(Cluster bank) {
        Books books = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> bank.read(partition, Books::of))
                .reduce(Books::plus)
                .orElseThrow();
        Audit audit = books.audit();

        assertThat(audit.faults()).isEmpty();
        assertThat(audit.balances()).isEqualTo(audit.deposits()).isPositive();
        assertThat(audit.unfinished()).isZero();
        assertThat(audit.ended()).isEqualTo(outcomes.size());
        outcomes.forEach((id, outcome) -> {
            Verdict verdict = books.payments()
                    .get(customers.transfer(id).payerKey())
                    .verdict()
                    .orElseThrow();
            assertThat(outcome.join().reason())
                    .isEqualTo(verdict == Verdict.PAID ? Optional.empty() : Optional.of(verdict.words()));
        });
    }

    private void checkEndings(Cluster bank) {
        Map<Long, Transfer> byOutput = new ConcurrentHashMap<>();
        try (Subscription endings = bank.subscribe(
                "auditor",
                Bank.ENDINGS,
                output -> byOutput.put(output.id(), output.value().transfer()))) {
            await().atMost(PATIENCE).until(() -> byOutput.size() >= outcomes.size());
        }

        assertThat(byOutput.values().stream().map(Transfer::id).sorted().toList())
                .isEqualTo(outcomes.keySet().stream().sorted().toList());
    }
}
