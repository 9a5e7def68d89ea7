package dev.weir.benchmarks.kafka;

import dev.weir.benchmarks.harness.Serving;
import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.utils.Time;

/** A real broker on loopback, whose topic of votes is filled from the file that is its argument. */
public final class Broker {
    static final String VOTES = "votes";
    static final String RESULTS = "results";

    private static final String LOOPBACK = "127.0.0.1";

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
        List<String> addresses = twoFreeAddresses();
        String address = addresses.get(0);
        Properties settings = settings(address, addresses.get(1));
        try (Writer out = Files.newBufferedWriter(Path.of("broker.properties"))) {
            settings.store(out, null);
        }
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=broker.properties"};
        StorageTool.execute(format, System.err);
        new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
        fill(address, votes);
        Serving.until(address);
    }

    private static Properties settings(String address, String controller) {
        Properties settings = new Properties();
        settings.setProperty("process.roles", "broker,controller");
        settings.setProperty("node.id", "1");
        settings.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.setProperty("advertised.listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty("controller.quorum.voters", "1@" + controller);
        settings.setProperty("log.dirs", Path.of("kafka-logs").toAbsolutePath().toString());
        settings.setProperty("group.initial.rebalance.delay.ms", "0");
        Stream.of(
                        "offsets.topic.replication.factor",
                        "offsets.topic.num.partitions",
                        "transaction.state.log.replication.factor",
                        "transaction.state.log.min.isr",
                        "transaction.state.log.num.partitions")
                .forEach(setting -> settings.setProperty(setting, "1"));
        return settings;
    }

    private static void fill(String address, Path votes) throws InterruptedException, ExecutionException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
            admin.createTopics(List.of(new NewTopic(VOTES, 1, (short) 1), new NewTopic(RESULTS, 1, (short) 1)))
                    .all()
                    .get();
        }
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

    private static List<String> twoFreeAddresses() throws IOException {
        try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return List.of(LOOPBACK + ":" + one.getLocalPort(), LOOPBACK + ":" + other.getLocalPort());
        }
    }
}
