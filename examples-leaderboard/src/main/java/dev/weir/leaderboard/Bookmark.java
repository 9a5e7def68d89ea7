package dev.weir.leaderboard;

import dev.weir.csv.TableException;
import dev.weir.csv.TableReader;
import dev.weir.engine.Position;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * How far a file has been admitted. A file is known by its rows, never by its name: a bookmark fits any file whose
 * first rows have its checksum. It is kept as the position of a producer, so it commits with the ballots.
 *
 * <p>A bookmark at the end of a file stays there, and the rows by which the file grows get a new one. So every version
 * that was once played whole adds nothing when it comes again.
 */
record Bookmark(String producer, long rows, long checksum, boolean atEnd) {
    private static final String PRODUCER = "file ";
    private static final String END = " end";

    /** Where to go on in a file: at the furthest bookmark that fits, or else at its start. */
    static Bookmark find(Path file, Collection<Position> positions) {
        List<Bookmark> known = positions.stream()
                .filter(position -> position.producer().startsWith(PRODUCER))
                .map(Bookmark::of)
                .sorted(Comparator.comparingLong(Bookmark::rows))
                .toList();
        String unused = PRODUCER + (known.size() + 1);
        Bookmark furthest = new Bookmark(unused, 0, 0, false);
        try (BallotReader reader = BallotReader.open(file)) {
            for (Bookmark bookmark : known) {
                if (bookmark.fits(reader.table())) {
                    furthest = bookmark;
                }
            }
        } catch (TableException reportedWhenPlayed) {
            // No bookmark past a broken row can fit.
        }
        return furthest.atEnd ? new Bookmark(unused, furthest.rows, furthest.checksum, false) : furthest;
    }

    /** Reads on to this bookmark, and says whether all before it is as it was. */
    boolean fits(TableReader table) {
        while (table.rows() < rows) {
            if (!table.next()) {
                return false;
            }
        }
        return rows == 0 || table.checksum() == checksum;
    }

    /** This bookmark, moved to the row in hand. */
    Bookmark movedTo(TableReader table) {
        return new Bookmark(producer, table.rows(), table.checksum(), false);
    }

    Bookmark ended() {
        return new Bookmark(producer, rows, checksum, true);
    }

    Position position() {
        return new Position(producer, rows, checksum + (atEnd ? END : ""));
    }

    private static Bookmark of(Position position) {
        long checksum = Long.parseLong(position.note().replace(END, ""));
        return new Bookmark(
                position.producer(),
                position.number(),
                checksum,
                position.note().endsWith(END));
    }
}
