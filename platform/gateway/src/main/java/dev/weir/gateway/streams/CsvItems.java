package dev.weir.gateway.streams;

import dev.weir.csv.Header;
import dev.weir.csv.TableException;
import dev.weir.csv.TableReader;
import dev.weir.topology.Schema;
import dev.weir.topology.TopologyException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table whose header names the fields. An empty cell is null. */
final class CsvItems {
    private static final String SOURCE = "The body";
    private static final int MAX_COLUMNS = 10_000;
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Header OF_SEVERAL =
            Header.where(cells -> cells.stream().filter(cell -> !cell.isBlank()).count() > 1 && !areNumbers(cells));

    private record Row(long line, List<String> cells) {}

    private final Schema schema;
    private final List<String> names;
    private final List<Row> rows = new ArrayList<>();

    /** For each column, the ways of writing numbers that some cell of it settles. */
    private final List<Set<Numbers>> evidence = new ArrayList<>();

    private final Set<Numbers> evidenceAnywhere = EnumSet.noneOf(Numbers.class);

    private CsvItems(TableReader table, Schema schema) {
        this.schema = schema;
        if (table.names().size() > MAX_COLUMNS) {
            throw new TooLargeException("The body has more than 10,000 columns.");
        }
        names = table.names().stream().map(this::asDeclared).toList();
        checkNames();
        names.forEach(name -> evidence.add(EnumSet.noneOf(Numbers.class)));
        List<Row> written = new ArrayList<>();
        while (table.next()) {
            Items.requireRoomFor(written.size() + 1);
            requireFit(table.line(), table.width(), 1);
            written.add(new Row(
                    table.line(),
                    IntStream.range(0, table.width()).mapToObj(table::text).toList()));
        }
        int first = areNumbered(written) ? 1 : 0;
        for (Row row : written) {
            requireFit(row.line(), row.cells().size(), first);
            add(new Row(row.line(), row.cells().subList(first, row.cells().size())));
        }
    }

    /**
     * Reads all rows.
     *
     * @param schema settles the letter case of names, and which columns are text whatever they hold
     * @param decimal the decimal mark, or empty
     */
    static void read(byte[] payload, Schema schema, String decimal, Items items) {
        if (IntStream.range(0, payload.length).noneMatch(at -> payload[at] == '\n' || payload[at] == '\r')) {
            throw noTable();
        }
        CsvItems csv;
        try (TableReader table = open(payload)) {
            csv = new CsvItems(table, schema);
        }
        if (csv.rows.isEmpty()) {
            throw noTable();
        }
        csv.rows.forEach(row -> items.add(row.line(), csv.fields(row, decimal)));
    }

    private static TopologyException noTable() {
        return new TopologyException("The body is neither JSON nor CSV with a header and rows. With curl, send a file"
                + " by --data-binary, since -d drops its line breaks.");
    }

    /** A line of one cell is a title, unless the table has only one column. */
    private static TableReader open(byte[] payload) {
        try {
            return TableReader.open(new ByteArrayInputStream(payload), SOURCE, OF_SEVERAL);
        } catch (TableException oneColumn) {
            return TableReader.open(new ByteArrayInputStream(payload), SOURCE, Header.of());
        }
    }

    private static boolean areNumbers(List<String> cells) {
        return cells.stream()
                .allMatch(
                        cell -> cell.isBlank() || !Numbers.fitting(cell.strip()).isEmpty());
    }

    /**
     * R starts each row with a number that the header leaves out. One row with a cell too many is no such table, and nor
     * is one whose first two cells could be a number with a decimal comma, unless the rows count up from 1.
     */
    private boolean areNumbered(List<Row> written) {
        List<Row> wide = written.stream()
                .filter(row -> row.cells().size() > names.size())
                .toList();
        if (names.size() < 2
                || 2 * wide.size() <= written.size()
                || !written.stream().allMatch(row -> isDigits(row, 0))) {
            return false;
        }
        boolean countUp = written.size() > 1
                && IntStream.range(0, written.size())
                        .allMatch(index -> written.get(index).cells().get(0).equals(String.valueOf(index + 1)));
        return countUp || !isDigits(wide.get(0), 1);
    }

    private static boolean isDigits(Row row, int column) {
        return DIGITS.matcher(row.cells().get(column)).matches();
    }

    private void requireFit(long line, int width, int unnamed) {
        if (width > names.size() + unnamed) {
            throw Items.mistake(
                    line,
                    "the row has " + width + " cells, but the header names only " + names.size() + " ("
                            + String.join(", ", names) + ").");
        }
    }

    private String asDeclared(String name) {
        return schema.fields().containsKey(name)
                ? name
                : schema.fields().keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(name);
    }

    private void checkNames() {
        if (areNumbers(names)) {
            throw new TopologyException(
                    "The body is neither JSON objects nor CSV with a header that names its columns.");
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.chars().anyMatch(letter -> letter == '\ufffd' || letter == 0)) {
                throw new TopologyException("The body is not text in UTF-8.");
            }
            if (!name.isEmpty() && !seen.add(name)) {
                throw new TopologyException("The body has more than one column \"" + name + "\"; keep one.");
            }
        }
    }

    private void add(Row row) {
        rows.add(row);
        for (int column = 0; column < row.cells().size(); column++) {
            Set<Numbers> fitting = Numbers.fitting(row.cells().get(column));
            if (fitting.size() == 1 && !isText(column)) {
                evidence.get(column).addAll(fitting);
                evidenceAnywhere.addAll(fitting);
            }
        }
    }

    /** A column with no name, such as the index that pandas writes, is passed over. */
    private Map<String, @Nullable Object> fields(Row row, String decimal) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int column = 0; column < names.size(); column++) {
            String cell = column < row.cells().size() ? row.cells().get(column) : "";
            if (cell.indexOf('\ufffd') >= 0) {
                throw Items.mistake(row.line(), "the text is not UTF-8.");
            }
            if (!names.get(column).isEmpty()) {
                fields.put(names.get(column), cell.isEmpty() ? null : value(row, column, decimal));
            }
        }
        return fields;
    }

    private Object value(Row row, int column, String decimal) {
        String cell = row.cells().get(column);
        if (isText(column)) {
            return cell;
        }
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            return Boolean.valueOf(cell);
        }
        Numbers way = switch (decimal) {
            case "." -> Numbers.POINT;
            case "," -> Numbers.COMMA;
            default -> way(row, column);
        };
        return way.read(cell).orElse(cell);
    }

    private Numbers way(Row row, int column) {
        Set<Numbers> known = evidence.get(column).isEmpty() ? evidenceAnywhere : evidence.get(column);
        if (known.size() == 1) {
            return known.iterator().next();
        }
        String cell = row.cells().get(column);
        if (cell.contains(",") && !Numbers.fitting(cell).isEmpty()) {
            throw Items.mistake(
                    row.line(),
                    "the comma in \"" + cell + "\" may or may not be the decimal mark; give decimal=comma or"
                            + " decimal=point.");
        }
        return Numbers.POINT;
    }

    private boolean isText(int column) {
        Schema.Field declared = schema.fields().get(names.get(column));
        return declared != null && declared.type() == Schema.Kind.STRING;
    }
}
