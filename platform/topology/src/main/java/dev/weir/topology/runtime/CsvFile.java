package dev.weir.topology.runtime;

import dev.weir.csv.Column;
import dev.weir.csv.Header;
import dev.weir.csv.TableException;
import dev.weir.csv.TableReader;
import dev.weir.topology.Schema;
import dev.weir.topology.TopologyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A delimited file. Its header is the first line that has the time column and those of the node's schema, and those are
 * spelled in the items as the topology spells them. A cell is a number or a boolean if it looks like one, unless the
 * schema says otherwise, and null if it is empty.
 */
final class CsvFile extends ItemFile {
    private static final Pattern WHOLE = Pattern.compile("-?(0|[1-9]\\d{0,17})");
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d*\\.\\d+|\\d+\\.|\\d+(?=[eE]))([eE][-+]?\\d{1,2})?");
    private static final Pattern PADDED = Pattern.compile("[-+]?\\d{1,18}");

    private final TableReader table;
    private final List<String> names;
    private final Schema schema;
    private boolean peeked;

    CsvFile(Path file, NodeSpec spec) throws IOException {
        super(spec);
        schema = spec.schema();
        Map<String, Column> wanted = new LinkedHashMap<>();
        schema.fields().keySet().forEach(field -> wanted.put(field, Column.named(field)));
        if (!timeField.isEmpty()) {
            wanted.put(timeField, Column.named(timeField));
        }
        Header header = Header.of(wanted.values().toArray(Column[]::new)).allowingRowNames();
        try {
            table = TableReader.open(Files.newInputStream(file), name, header);
        } catch (TableException e) {
            throw new TopologyException(String.valueOf(e.getMessage()));
        }
        names = new ArrayList<>(table.names());
        try {
            wanted.forEach((field, column) -> names.set(table.indexOf(column), field));
            checkHeader(wanted.isEmpty());
        } catch (TopologyException e) {
            table.close();
            throw e;
        }
    }

    private void checkHeader(boolean guessed) {
        Set<String> seen = new HashSet<>();
        for (String column : names) {
            if (!column.isEmpty() && !seen.add(column)) {
                throw new TopologyException(name + ": there is more than one column \"" + column + "\"; keep one.");
            }
        }
        peeked = next();
        boolean title =
                peeked && seen.size() == 1 && (names.size() > 1 || table.text(0).matches(".*[,;\t|].*"));
        if (guessed && (title || (peeked && (hasStrayCell() || (seen.size() == 1 && table.hasRowNames()))))) {
            throw mistake("the first line does not seem to be the header. Name a column as \"time\", or in the"
                    + " node's \"schema\", so that the header can be found.");
        }
    }

    private boolean hasStrayCell() {
        return IntStream.range(names.size(), table.width())
                .anyMatch(column -> !table.text(column).isEmpty());
    }

    @Override
    boolean next() {
        if (peeked) {
            peeked = false;
            return true;
        }
        try {
            return table.next();
        } catch (TableException e) {
            throw new TopologyException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    Map<String, @Nullable Object> fields() {
        if (hasStrayCell()) {
            throw new IllegalArgumentException("it has more cells than the header has names.");
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int column = 0; column < names.size(); column++) {
            String field = names.get(column);
            if (!field.isEmpty()) {
                fields.put(field, value(field, table.text(column)));
            }
        }
        return fields;
    }

    private @Nullable Object value(String field, String cell) {
        Schema.Field declared = schema.fields().get(field);
        Schema.Kind type = declared == null ? Schema.Kind.ANY : declared.type();
        if (cell.isEmpty() || type == Schema.Kind.STRING) {
            return cell.isEmpty() ? null : cell;
        }
        boolean numeric = type == Schema.Kind.NUMBER || type == Schema.Kind.INTEGER;
        if ((numeric ? PADDED : WHOLE).matcher(cell).matches()) {
            return Long.parseLong(cell);
        }
        String decimal = table.separator() == ';' ? cell.replace(',', '.') : cell;
        if (DECIMAL.matcher(decimal).matches()) {
            return Double.parseDouble(decimal);
        }
        if (numeric) {
            throw new IllegalArgumentException("\"" + field + "\" is not a number.");
        }
        return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false") ? (Object) Boolean.valueOf(cell) : cell;
    }

    @Override
    long line() {
        return table.line();
    }

    @Override
    long checksum() {
        return table.checksum();
    }

    @Override
    public void close() {
        table.close();
    }
}
