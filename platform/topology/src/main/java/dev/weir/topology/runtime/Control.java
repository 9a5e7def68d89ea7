package dev.weir.topology.runtime;

import dev.weir.Program;
import dev.weir.ProgramBuilder;
import dev.weir.Refusal;
import dev.weir.Tx;
import dev.weir.topology.Json;
import java.util.List;
import java.util.Objects;

/** The program that carries out a topology's commands, in a unit of its own. */
record Control(Circuit circuit) {
    void declare(ProgramBuilder<Ports.Command> program) {
        Program<?>[] nodes = circuit.stations.values().stream()
                .map(station -> station.node.program)
                .toArray(Program<?>[]::new);
        program.stands()
                .triggers(nodes)
                .triggers(circuit.ports.entry)
                .schedules(nodes)
                .replies(Ports.DONE)
                .runs((tx, command) -> {
                    circuit.site.loadOnce(tx);
                    Station station = circuit.stations.get(command.node());
                    tx.reply(Ports.DONE, station != null && run(tx, station, command));
                });
    }

    private boolean run(Tx tx, Station station, Ports.Command command) {
        Node node = station.node;
        Notes notes = node.notes(tx);
        switch (command.verb()) {
            case STOP -> node.stop(tx, command.text());
            case START -> node.stop(tx, null);
            case RELEASE -> {
                Hop oldest = station.isHalted() ? null : notes.takeWaiting();
                if (oldest == null) {
                    return false;
                }
                node.waiting = notes.waiting();
                tx.trigger(node.program, oldest);
            }
            case REOPEN -> {
                node.waiting = notes.waiting();
                node.queued = node.waiting > 0;
            }
            case RETRY, DISCARD -> {
                Notes.Failure failure = notes.takeFailure(command.id());
                if (failure == null) {
                    return false;
                }
                if (command.verb() == Ports.Verb.RETRY) {
                    tx.trigger(entrance(failure), failure.hop());
                }
            }
            case LOAD -> Json.parseObject(command.text()).forEach(node.state.in(tx)::put);
            case SETTLE -> settle(new NodeStep(station, tx), notes, command.text());
        }
        return true;
    }

    private Program<Hop> entrance(Notes.Failure failure) {
        if (failure.entry().isEmpty()) {
            return circuit.ports.entry;
        }
        Station station = circuit.stations.get(failure.entry());
        if (station == null) {
            throw new Refusal("The item came in through \"" + failure.entry() + "\", which has been removed.");
        }
        return station.node.program;
    }

    private static void settle(NodeStep step, Notes notes, String timers) {
        if (timers.isEmpty()) {
            step.tx().trigger(step.station().node.program, Hop.of(Hop.Kind.INIT, ""));
            return;
        }
        notes.add(Notes.STARTED, 1);
        Json.parseObject(timers).forEach((key, timer) -> {
            List<?> parts = (List<?>) Objects.requireNonNull(timer);
            step.set(key, new Notes.Timer((Long) parts.get(0), (Long) parts.get(1)));
        });
    }
}
