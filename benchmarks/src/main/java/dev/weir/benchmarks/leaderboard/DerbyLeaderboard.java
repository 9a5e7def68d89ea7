package dev.weir.benchmarks.leaderboard;

import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.BallotReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** The contest in plain JDBC on embedded Derby, tuned. Arguments: a file, contestants, votes. */
public final class DerbyLeaderboard {
    private static final int VOTES_TO_A_COMMIT = 1_000;
    private static final Map<String, Integer> TUNING = Map.of(
            "derby.storage.pageCacheSize", 100_000,
            "derby.storage.logBufferSize", 1 << 20,
            "derby.storage.logSwitchInterval", 16 << 20,
            "derby.storage.checkpointInterval", 128 << 20,
            // One connection does everything, so a lock on the table saves one on each row.
            "derby.locks.escalationThreshold", 100);

    private final Connection connection;
    private final Scoreboard board;
    private final PreparedStatement find;
    private final PreparedStatement insert;
    private final PreparedStatement delete;
    private final PreparedStatement save;

    private DerbyLeaderboard(Connection connection, int contestants) throws SQLException {
        this.connection = connection;
        board = new Scoreboard(contestants);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE votes (phone BIGINT PRIMARY KEY, contestant INT NOT NULL)");
            statement.execute("CREATE INDEX votes_for ON votes (contestant)");
            statement.execute("CREATE TABLE board (cells BLOB)");
            statement.execute("INSERT INTO board VALUES (NULL)");
        }
        connection.commit();
        find = connection.prepareStatement("SELECT contestant FROM votes WHERE phone = ?");
        insert = connection.prepareStatement("INSERT INTO votes VALUES (?, ?)");
        delete = connection.prepareStatement("DELETE FROM votes WHERE contestant = ?");
        save = connection.prepareStatement("UPDATE board SET cells = ?");
    }

    public static void main(String[] args) throws SQLException {
        TUNING.forEach((setting, value) -> System.setProperty(setting, value.toString()));
        try (Connection connection = DriverManager.getConnection("jdbc:derby:votes-derby;create=true");
                BallotReader reader = BallotReader.open(Path.of(args[0]))) {
            DerbyLeaderboard contest = new DerbyLeaderboard(connection, Integer.parseInt(args[1]));
            contest.play(reader, new SteadyRate(Integer.parseInt(args[2])));
            System.out.println(contest.board.result().toJson());
        }
    }

    private void play(BallotReader reader, SteadyRate rate) throws SQLException {
        while (reader.next()) {
            rate.before(board.ballots());
            vote(reader.ballot());
            if (board.ballots() % VOTES_TO_A_COMMIT == 0) {
                commit();
            }
        }
        commit();
        rate.print();
    }

    private void vote(Ballot ballot) throws SQLException {
        int eliminations = board.eliminations();
        if (board.cast(ballot, lastPick(find, ballot.phone()))) {
            insert.setLong(1, ballot.phone());
            insert.setInt(2, ballot.contestant());
            insert.executeUpdate();
        }
        if (board.eliminations() > eliminations) {
            delete.setInt(1, board.eliminated().get(eliminations));
            delete.executeUpdate();
        }
    }

    /** Runs a query for one phone's pick. */
    public static int lastPick(PreparedStatement find, long phone) throws SQLException {
        find.setLong(1, phone);
        try (ResultSet row = find.executeQuery()) {
            return row.next() ? row.getInt(1) : Ballot.NOBODY;
        }
    }

    private void commit() throws SQLException {
        save.setBytes(1, board.toBytes());
        save.executeUpdate();
        connection.commit();
    }
}
