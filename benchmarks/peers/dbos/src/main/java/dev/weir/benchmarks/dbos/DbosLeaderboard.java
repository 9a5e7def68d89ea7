package dev.weir.benchmarks.dbos;

import dev.dbos.transact.txstep.JdbcStepFactory;
import dev.dbos.transact.workflow.Workflow;
import dev.weir.benchmarks.leaderboard.DerbyLeaderboard;
import dev.weir.benchmarks.leaderboard.Scoreboard;
import dev.weir.benchmarks.leaderboard.SteadyRate;
import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The contest on DBOS: a workflow for each vote, one after another. Arguments: a file, contestants, votes. */
public final class DbosLeaderboard {
    /** What DBOS makes a proxy of. */
    public interface Voting {
        void vote(long phone, int contestant) throws SQLException;
    }

    /** One step, whose SQL commits with the record of it. */
    public record DurableVoting(JdbcStepFactory steps) implements Voting {
        @Workflow
        @Override
        public void vote(long phone, int contestant) throws SQLException {
            steps.txStep(
                    connection -> {
                        cast(connection, new Ballot(phone, contestant));
                    },
                    "cast");
        }
    }

    private DbosLeaderboard() {}

    public static void main(String[] args) throws SQLException {
        try (Application application = Application.open(1);
                BallotReader reader = BallotReader.open(Path.of(args[0]))) {
            Application.execute(application.database(), """
                    CREATE SCHEMA contest;
                    CREATE TABLE contest.votes (phone BIGINT PRIMARY KEY, contestant INT NOT NULL);
                    CREATE TABLE contest.board AS SELECT NULL::BYTEA AS cells""");
            try (Connection connection = application.database().getConnection()) {
                save(connection, new Scoreboard(Integer.parseInt(args[1])));
            }
            JdbcStepFactory steps = new JdbcStepFactory(application.dbos(), application.database());
            Voting voting = application.dbos().registerProxy(Voting.class, new DurableVoting(steps));
            application.dbos().launch();

            SteadyRate rate = new SteadyRate(Integer.parseInt(args[2]));
            for (int vote = 0; reader.next(); vote++) {
                rate.before(vote);
                Ballot ballot = reader.ballot();
                voting.vote(ballot.phone(), ballot.contestant());
            }
            rate.print();
            try (Connection connection = application.database().getConnection()) {
                System.out.println(load(connection).result().toJson());
            }
        }
    }

    private static void cast(Connection connection, Ballot ballot) throws SQLException {
        Scoreboard board = load(connection);
        try (PreparedStatement find =
                        connection.prepareStatement("SELECT contestant FROM contest.votes WHERE phone = ?");
                PreparedStatement put = connection.prepareStatement(
                        "INSERT INTO contest.votes VALUES (?, ?) ON CONFLICT (phone) DO UPDATE SET contestant = excluded.contestant")) {
            if (board.cast(ballot, DerbyLeaderboard.lastPick(find, ballot.phone()))) {
                put.setLong(1, ballot.phone());
                put.setInt(2, ballot.contestant());
                put.executeUpdate();
            }
        }
        save(connection, board);
    }

    private static Scoreboard load(Connection connection) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT cells FROM contest.board");
                ResultSet row = query.executeQuery()) {
            row.next();
            return Scoreboard.fromBytes(row.getBytes(1));
        }
    }

    private static void save(Connection connection, Scoreboard board) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("UPDATE contest.board SET cells = ?")) {
            update.setBytes(1, board.toBytes());
            update.executeUpdate();
        }
    }
}
