package dev.weir.topology.runtime;

import dev.weir.Program;
import dev.weir.ProgramBuilder;
import dev.weir.Refusal;
import dev.weir.Tx;
import dev.weir.topology.json.Json;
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
        Backlog backlog = node.backlog(tx);
        switch (command.verb()) {
            case STOP -> node.stop(tx, command.text());
            case START -> node.stop(tx, null);
            case RELEASE -> {
                Hop oldest = station.isHalted() ? null : backlog.takeWaiting();
                if (oldest == null) {
                    return false;
                }
                node.waiting = backlog.waiting();
                tx.trigger(node.program, station.readdressed(oldest));
            }
            case COPY -> {
                Hop copy = station.isHalted() ? null : backlog.copyOfWaiting(command.id());
                if (copy == null) {
                    return false;
                }
                tx.trigger(node.program, station.readdressed(copy));
            }
            case REOPEN -> {
                node.waiting = backlog.waiting();
                node.queued = node.waiting > 0;
            }
            case RETRY, DISCARD -> {
                Backlog.Failure failure = backlog.takeFailure(command.id());
                if (failure == null) {
                    return false;
                }
                if (command.verb() == Ports.Verb.RETRY) {
                    retry(tx, failure);
                }
            }
            case LOAD -> Json.parseObject(command.text()).forEach(node.state.in(tx)::put);
            case SETTLE -> settle(new NodeStep(station, tx), node.notes(tx), command.text());
        }
        return true;
    }

    private void retry(Tx tx, Backlog.Failure failure) {
        if (failure.entry().isEmpty()) {
            tx.trigger(circuit.ports.entry, failure.hop());
            return;
        }
        Station station = circuit.stations.get(failure.entry());
        if (station == null) {
            throw new Refusal("The item came in through \"" + failure.entry() + "\", which has been removed.");
        }
        tx.trigger(station.node.program, station.readdressed(failure.hop()));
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
