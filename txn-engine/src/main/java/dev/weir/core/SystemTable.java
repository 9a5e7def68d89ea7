package dev.weir.core;

import dev.weir.Index;
import dev.weir.Table;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import java.util.List;

/**
 * The core's own tables. All that it must remember is rows like any others, so the journal, checkpoints and undo need
 * to know of nothing else. The codes are part of the store's format.
 */
enum SystemTable {
    FACTS(0),
    CODEBOOK(1),
    MARKS(2),
    COMPOSITES(3),
    PRODUCERS(4),
    IDEMPOTENCY(5),
    TUPLES(6),
    TIMERS(7),
    SIGNALS(8),
    SUBSCRIBERS(9),
    FAILURES(10),
    DECISIONS(11),
    LAST_WRITES(12),
    PROPERTIES(13),
    CLAIMS(14);

    /** The codebook hands out codes from here on. */
    static final int FIRST_FREE_CODE = 24;

    private final int code;

    SystemTable(int code) {
        this.code = code;
    }

    <K, V> Rows<K, V> open(Tables tables, Class<K> key, Class<V> value) {
        return open(tables, Table.of(name(), key, value), List.of());
    }

    <K, V> Rows<K, V> open(Tables tables, Table<K, V> table, List<Index<K, V, ?>> indexes) {
        return tables.open(code, table, indexes);
    }
}
