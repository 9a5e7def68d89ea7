package dev.weir.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A class path. Each begins with a jar whose manifest names its own libraries and no other system's. */
public enum Jar {
    WEIR(null),
    BENCHMARKS(null),
    /** The same, with Weir's module for RocksDB. */
    BENCHMARKS_ON_ROCKSDB(null),
    FLINK("flink"),
    KAFKA_STREAMS("kafka-streams"),
    DBOS("dbos"),
    RESTATE("restate"),
    SQL("sql");

    private final @Nullable String peer;

    Jar(@Nullable String peer) {
        this.peer = peer;
    }

    /** Its folder in {@code benchmarks/peers}. */
    public Optional<String> peer() {
        return Optional.ofNullable(peer);
    }

    List<Path> classPath(Path root) {
        Path rocksDb = root.resolve("benchmarks/target/rocksdb");
        return this == BENCHMARKS_ON_ROCKSDB
                ? List.of(in(root), rocksDb.resolve("rocksdb.jar"), rocksDb.resolve("rocksdbjni.jar"))
                : List.of(in(root));
    }

    Path in(Path root) {
        if (peer != null) {
            return root.resolve("benchmarks/peers/" + peer + "/target/peer.jar");
        }
        return root.resolve(this == WEIR ? "cli/target/weir.jar" : "benchmarks/target/benchmarks.jar");
    }
}
