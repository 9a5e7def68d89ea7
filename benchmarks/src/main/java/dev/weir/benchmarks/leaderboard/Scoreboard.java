package dev.weir.benchmarks.leaderboard;

import dev.weir.leaderboard.Ballot;
import dev.weir.leaderboard.Result;
import dev.weir.leaderboard.Rules;
import dev.weir.leaderboard.Score;
import dev.weir.leaderboard.Verdict;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All of a contest but its votes, in one array that a peer can store cheaply. The peer keeps each phone's last accepted
 * pick. A pick who has gone counts as no vote, so the peer may delete those votes or leave them.
 */
public final class Scoreboard {
    private static final int TRENDING_PLACES = 3;
    /** The array begins with a count for each verdict. */
    private static final int GONE = Verdict.values().length;

    private static final int TRENDING = GONE + 1;
    /** Then each contestant has their votes (or minus their turn to go), and their votes in the current group. */
    private static final int SCORES = TRENDING + TRENDING_PLACES;

    private final int[] cells;
    private final int contestants;

    public Scoreboard(int contestants) {
        this(new int[SCORES + 2 * contestants]);
    }

    private Scoreboard(int[] cells) {
        this.cells = cells;
        contestants = (cells.length - SCORES) / 2;
    }

    public static Scoreboard fromBytes(byte[] bytes) {
        int[] cells = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(cells);
        return new Scoreboard(cells);
    }

    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(cells.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(cells);
        return bytes.array();
    }

    /**
     * Judges a ballot and counts it.
     *
     * @param lastPick the phone's, or {@link Ballot#NOBODY}
     * @return whether it was accepted, and so is the phone's pick from now on
     */
    public boolean cast(Ballot ballot, int lastPick) {
        Verdict verdict = judge(ballot, lastPick);
        int count = ++cells[cell(verdict)];
        if (verdict != Verdict.ACCEPTED) {
            return false;
        }
        cells[score(ballot.contestant())]++;
        cells[score(ballot.contestant()) + 1]++;
        if (count % Rules.DEFAULT.trendEvery() == 0) {
            trend();
        }
        if (count % Rules.DEFAULT.eliminateEvery() == 0) {
            List<Score> board = board();
            cells[score(board.get(board.size() - 1).contestant())] = - ++cells[GONE];
        }
        return true;
    }

    public int ballots() {
        int ballots = 0;
        for (int verdict = 0; verdict < GONE; verdict++) {
            ballots += cells[verdict];
        }
        return ballots;
    }

    public int eliminations() {
        return cells[GONE];
    }

    /** In the order that they went. */
    public List<Integer> eliminated() {
        return everyone()
                .filter(contestant -> !isRunning(contestant))
                .boxed()
                .sorted(Comparator.comparingInt(contestant -> -cells[score(contestant)]))
                .toList();
    }

    public Result result() {
        Map<Verdict, Long> ballots = new EnumMap<>(Verdict.class);
        for (Verdict verdict : Verdict.values()) {
            ballots.put(verdict, (long) cells[cell(verdict)]);
        }
        List<Integer> trending = Arrays.stream(cells, TRENDING, SCORES)
                .filter(this::isRunning)
                .boxed()
                .toList();
        return new Result(ballots, board(), trending, eliminated());
    }

    private Verdict judge(Ballot ballot, int lastPick) {
        if (contestants - cells[GONE] == 1) {
            return Verdict.CLOSED;
        }
        if (ballot.phone() == Ballot.NO_PHONE) {
            return Verdict.PHONE;
        }
        if (!isRunning(ballot.contestant())) {
            return Verdict.CONTESTANT;
        }
        return isRunning(lastPick) ? Verdict.DUPLICATE : Verdict.ACCEPTED;
    }

    private void trend() {
        for (int place = TRENDING; place < SCORES; place++) {
            int leader = Ballot.NOBODY;
            int most = 0;
            for (int contestant = 1; contestant <= contestants; contestant++) {
                if (cells[score(contestant) + 1] > most && isRunning(contestant)) {
                    leader = contestant;
                    most = cells[score(contestant) + 1];
                }
            }
            cells[place] = leader;
            if (leader != Ballot.NOBODY) {
                cells[score(leader) + 1] = 0;
            }
        }
        everyone().forEach(contestant -> cells[score(contestant) + 1] = 0);
    }

    private List<Score> board() {
        return everyone()
                .filter(this::isRunning)
                .mapToObj(contestant -> new Score(contestant, cells[score(contestant)]))
                .sorted(Score.BEST_FIRST)
                .toList();
    }

    private IntStream everyone() {
        return IntStream.rangeClosed(1, contestants);
    }

    private boolean isRunning(int contestant) {
        return contestant >= 1 && contestant <= contestants && cells[score(contestant)] >= 0;
    }

    private static int score(int contestant) {
        return SCORES + 2 * (contestant - 1);
    }

    @SuppressWarnings("EnumOrdinal") // The array lasts for one run.
    private static int cell(Verdict verdict) {
        return verdict.ordinal();
    }
}
