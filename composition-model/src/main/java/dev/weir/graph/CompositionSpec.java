package dev.weir.graph;

import dev.weir.Index;
import dev.weir.Program;
import dev.weir.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A composition as the user declared it, unchecked. */
public final class CompositionSpec {
    /** Control order between two programs. */
    public record Edge(Program<?> first, Program<?> second) {}

    public final String name;
    public final Set<Table<?, ?>> tables = new LinkedHashSet<>();
    public final Set<Index<?, ?, ?>> indexes = new LinkedHashSet<>();
    public final List<StreamSpec> streams = new ArrayList<>();
    public final List<ProgramSpec> programs = new ArrayList<>();
    public final List<UnitSpec> units = new ArrayList<>();
    public final Set<Edge> relaxed = new LinkedHashSet<>();
    public final List<List<String>> compensationOrders = new ArrayList<>();
    public boolean serial;
    public @Nullable Program<?> whenIncomplete;

    public CompositionSpec(String name) {
        this.name = name;
    }
}
