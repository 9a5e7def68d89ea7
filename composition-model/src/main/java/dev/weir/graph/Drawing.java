package dev.weir.graph;

import dev.weir.Order;
import java.util.ArrayList;
import java.util.List;

/** What a picture of a composition shows, in no particular notation. */
final class Drawing {
    record Box(String id, String label) {}

    record Group(Box box, List<Box> members) {}

    /** An arrow is solid where data flows inside a composite, and dashed elsewhere. */
    record Arrow(String from, String to, String label, boolean solid) {}

    final String title;
    final List<Box> streams = new ArrayList<>();
    final List<Group> units = new ArrayList<>();
    final List<Arrow> arrows = new ArrayList<>();

    Drawing(Graph graph) {
        title = graph.name();
        for (StreamNode stream : graph.streams()) {
            streams.add(new Box(id(stream), stream.name()));
            String label = stream.gather() == null ? "" : "gathered";
            stream.programs().forEach(program -> arrows.add(new Arrow(id(stream), id(program), label, true)));
        }
        for (UnitNode unit : graph.units()) {
            Order order = unit.spec().order;
            Box box = new Box("u" + unit.index(), unit.name() + " (" + order + ")");
            units.add(new Group(box, unit.programs().stream().map(Drawing::box).toList()));
        }
        graph.programs().forEach(program -> addArrows(graph, program));
    }

    private void addArrows(Graph graph, ProgramNode program) {
        ProgramSpec spec = program.spec();
        String id = id(program);
        spec.triggers.forEach(next -> arrows.add(new Arrow(id, id(graph.program(next)), "", true)));
        spec.waits.forEach(
                wait -> arrows.add(new Arrow(id, id(graph.program(wait.next())), "awaits " + wait.signal(), true)));
        program.after().forEach(first -> arrows.add(new Arrow(id(first), id, "before", false)));
        spec.schedules.forEach(next -> arrows.add(new Arrow(id, id(graph.program(next)), "timer", false)));
        spec.emits.forEach(source -> arrows.add(new Arrow(id, id(graph.stream(source)), "emits", false)));
    }

    private static Box box(ProgramNode program) {
        String join = program.joins().isEmpty() ? "" : " (join)";
        String call = program.spec().request == null ? "" : " (call)";
        return new Box(id(program), program.name() + join + call);
    }

    private static String id(ProgramNode program) {
        return "p" + program.index();
    }

    private static String id(StreamNode stream) {
        return "s" + stream.index();
    }
}
