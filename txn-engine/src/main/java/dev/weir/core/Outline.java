package dev.weir.core;

import dev.weir.codec.Codec;
import dev.weir.core.Codebook.Item;
import dev.weir.core.Codebook.Kind;
import dev.weir.graph.Graph;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a store remembers of its last composition for those who look into it. No engine reads it. */
record Outline(String name, Set<Integer> tableCodes, Map<String, String> unitsByProgram) {
    private static final String NAME = "name";
    private static final String TABLES = "tables";
    private static final String UNITS = "units";

    static void write(Facts facts, Graph graph, Codebook codebook) {
        note(facts, NAME, Stream.of(graph.name()));
        note(
                facts,
                TABLES,
                graph.tables().stream()
                        .map(table -> new Item(
                                Kind.TABLE,
                                table.name(),
                                Codec.of(table.keyType()).shape(),
                                Codec.of(table.valueType()).shape()))
                        .map(item -> Integer.toString(codebook.code(item))));
        // No name holds a control character.
        note(
                facts,
                UNITS,
                graph.programs().stream()
                        .map(program -> program.name() + "\t" + program.unit().name()));
    }

    private static void note(Facts facts, String fact, Stream<String> lines) {
        String text = lines.collect(Collectors.joining("\n"));
        if (!text.equals(facts.get(fact, ""))) {
            facts.put(fact, text);
        }
    }

    static Outline read(Facts facts) {
        return new Outline(
                facts.get(NAME, ""),
                facts.get(TABLES, "").lines().map(Integer::valueOf).collect(Collectors.toSet()),
                facts.get(UNITS, "")
                        .lines()
                        .map(line -> line.split("\t", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }
}
