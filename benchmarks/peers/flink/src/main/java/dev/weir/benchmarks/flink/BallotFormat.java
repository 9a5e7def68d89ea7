package dev.weir.benchmarks.flink;

import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Ballots as tuples of phone and contestant, from the parser that every system uses. */
final class BallotFormat extends SimpleStreamFormat<Tuple2<Long, Integer>> {
    @Override
    public Reader<Tuple2<Long, Integer>> createReader(Configuration configuration, FSDataInputStream stream) {
        BallotReader ballots = BallotReader.open(stream, "votes");
        return new Reader<>() {
            @Override
            public @Nullable Tuple2<Long, Integer> read() {
                if (!ballots.next()) {
                    return null;
                }
                Ballot ballot = ballots.ballot();
                return Tuple2.of(ballot.phone(), ballot.contestant());
            }

            @Override
            public void close() {
                ballots.close();
            }
        };
    }

    @Override
    public TypeInformation<Tuple2<Long, Integer>> getProducedType() {
        return Types.TUPLE(Types.LONG, Types.INT);
    }
}
