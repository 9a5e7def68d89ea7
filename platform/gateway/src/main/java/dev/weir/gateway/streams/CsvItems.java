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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table whose header names the fields. An empty cell is null. */
final class CsvItems {
    private static final String SOURCE = "The body";
    private static final int MAX_COLUMNS = 10_000;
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
        int first = 0;
        while (table.next()) {
            Items.requireRoomFor(rows.size() + 1);
            if (rows.isEmpty() && hasRowNumber(table)) {
                first = 1;
            }
            if (table.width() > names.size() + first) {
                throw Items.mistake(
                        table.line(),
                        "the row has " + table.width() + " cells, but the header names only " + names.size() + " ("
                                + String.join(", ", names) + ").");
            }
            add(new Row(
                    table.line(),
                    IntStream.range(first, table.width()).mapToObj(table::text).toList()));
        }
    }

    /**
     * Reads all rows.
     *
     * @param schema settles the letter case of names, and which columns are text whatever they hold
     * @param decimal the decimal mark, or empty
     */
    static void read(byte[] payload, Schema schema, String decimal, Items items) {
        CsvItems csv;
        try (TableReader table = open(payload)) {
            csv = new CsvItems(table, schema);
        }
        if (csv.rows.isEmpty()) {
            throw new TopologyException(
                    "The body is neither JSON nor CSV with a header and rows. With curl, send a file"
                            + " by --data-binary, since -d drops its line breaks.");
        }
        csv.rows.forEach(row -> items.add(row.line(), csv.fields(row, decimal)));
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

    /** R starts each row with a number that the header leaves out. */
    private boolean hasRowNumber(TableReader table) {
        return names.size() > 1
                && table.width() == names.size() + 1
                && table.text(0).matches("\\d+")
                && !table.text(1).matches("\\d+");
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
