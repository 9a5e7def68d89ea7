package dev.weir.csv;

import java.util.List;
import java.util.function.Predicate;

/** The columns by which a table's header is known. They may stand in any order, among others. */
public final class Header {
    private final List<Column> columns;
    private final Predicate<List<String>> test;
    private final boolean rowNames;

    private Header(List<Column> columns, Predicate<List<String>> test, boolean rowNames) {
        this.columns = columns;
        this.test = test;
        this.rowNames = rowNames;
    }

    /** With no columns, the header is the first line that is not blank. */
    public static Header of(Column... columns) {
        return new Header(List.of(columns), names -> true, false);
    }

    /** For a table whose columns are not known: the header is the first line whose cells pass a test. */
    public static Header where(Predicate<List<String>> test) {
        return new Header(List.of(), test, false);
    }

    /**
     * Also reads tables as R writes them: if the first row has one cell more than the header, each row starts with a
     * name or number that the header leaves out, and that cell is passed over.
     */
    public Header allowingRowNames() {
        return new Header(columns, test, true);
    }

    List<Column> columns() {
        return columns;
    }

    boolean accepts(List<String> names) {
        return test.test(names);
    }

    boolean allowsRowNames() {
        return rowNames;
    }

    List<Column> missingFrom(List<String> names) {
        return columns.stream()
                .filter(column -> column.placesIn(names).length == 0)
                .toList();
    }
}
