package dev.weir.graph;

import dev.weir.Table;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A rollback that a failure starts can always be planned. */
final class UndoRules {
    private final Layout layout;
    private final Mistakes mistakes;

    UndoRules(Layout layout, Mistakes mistakes) {
        this.layout = layout;
        this.mistakes = mistakes;
    }

    void check() {
        List<BitSet> reached = IntStream.range(0, layout.programs.size())
                .mapToObj(layout::unitsReached)
                .toList();
        for (int program = 0; program < layout.programs.size(); program++) {
            if (layout.programs.get(program).isUndeclared() && layout.unitOf[program] != Layout.NO_UNIT) {
                checkUndeclared(program, companions(program, reached));
            }
        }
        for (List<Integer> cycle : layout.declaredUndoOrder.cycles()) {
            mistakes.add(
                    "The compensation order runs in a circle ({}). Remove one step.",
                    new Mistakes.Path(cycle.stream().map(layout::unitName).toList()));
        }
        if (!layout.spec.compensationOrders.isEmpty()) {
            layout.spec.tables.stream()
                    .filter(Table::isCascading)
                    .forEach(table -> mistakes.add(
                            "Table {} cascades, and a cascade compensates in descending commit order. Remove"
                                    + " compensationOrder(...), or cascading().",
                            table));
        }
    }

    /** The units that can be in one composite with a program. Any program can be invoked, so any may start it. */
    private BitSet companions(int program, List<BitSet> reached) {
        BitSet companions = new BitSet();
        for (int start = 0; start < layout.programs.size(); start++) {
            if (layout.programsReached[start].get(program)) {
                companions.or(reached.get(start));
            }
        }
        for (StreamSpec stream : layout.spec.streams) {
            int[] starts = layout.numbers(stream.programs());
            if (IntStream.of(starts).anyMatch(start -> layout.programsReached[start].get(program))) {
                IntStream.of(starts).forEach(start -> companions.or(reached.get(start)));
            }
        }
        return companions;
    }

    private void checkUndeclared(int program, BitSet companions) {
        int home = layout.unitOf[program];
        companions.stream()
                .filter(unit -> unit != home && !layout.unitsAfter[unit].get(home) && !layout.units.get(unit).parks)
                .findFirst()
                .ifPresent(unit -> mistakes.add(
                        "Unit {} may fail after {} has committed. Say how that program is undone: compensatedBy(...),"
                                + " compensatedByCall(...), stands() or irreversible().",
                        layout.unitName(unit),
                        layout.programName(program)));
    }
}
