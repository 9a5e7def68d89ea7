package dev.weir.benchmarks.kafka;

import dev.weir.benchmarks.harness.Serving;
import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import dev.weir.testbroker.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;

/** A real broker on loopback, whose topic of votes is filled from the file that is its argument. */
public final class Broker {
    static final String VOTES = "votes";
    static final String RESULTS = "results";

    /** A peer is measured on the threads and patience that Kafka ships with, not on the few that tests get. */
    private static final Map<String, String> KAFKAS_DEFAULTS = Map.of(
            "num.network.threads",
            "3",
            "num.io.threads",
            "8",
            "background.threads",
            "10",
            "broker.heartbeat.interval.ms",
            "2000",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms",
            "10000");

    private Broker() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        // The broker's threads would keep the JVM up, whichever way this thread ends.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        serve(Path.of(args[0]));
        System.exit(0);
    }

    private static void serve(Path votes) throws IOException, InterruptedException, ExecutionException {
        TestBroker broker = TestBroker.start(Path.of(""), KAFKAS_DEFAULTS);
        broker.createTopic(VOTES, 1);
        broker.createTopic(RESULTS, 1);
        fill(broker.address(), votes);
        Serving.until(broker.address());
    }

    private static void fill(String address, Path votes) throws InterruptedException, ExecutionException {
        // One request at a time, so that a retry while the new topic finds its leader cannot stall on the order.
        Map<String, Object> settings =
                Map.of("bootstrap.servers", address, "batch.size", 1 << 18, "max.in.flight.requests.per.connection", 1);
        try (var producer = new KafkaProducer<>(settings, new LongSerializer(), new IntegerSerializer());
                BallotReader reader = BallotReader.open(votes)) {
            List<Future<?>> sent = new ArrayList<>();
            while (reader.next()) {
                Ballot ballot = reader.ballot();
                sent.add(producer.send(new ProducerRecord<>(VOTES, ballot.phone(), ballot.contestant())));
            }
            for (Future<?> vote : sent) {
                vote.get();
            }
        }
    }
}
