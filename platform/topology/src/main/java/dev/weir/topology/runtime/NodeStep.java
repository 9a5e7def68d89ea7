package dev.weir.topology.runtime;

import dev.weir.Schedule;
import dev.weir.Tx;
import dev.weir.topology.Item;
import dev.weir.topology.State;
import dev.weir.topology.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** An operator's view of its transaction. */
record NodeStep(Station station, Tx tx) implements Step {
    @Override
    public String node() {
        return station.node.id;
    }

    @Override
    public List<String> inputs() {
        return station.inputs;
    }

    @Override
    public Instant now() {
        return tx.now();
    }

    @Override
    public void send(String output, Item item) {
        Route route = output.equals(node()) ? station.main : named(output);
        StreamLog log = station.circuit.site.log;
        station.node.sent++;
        if (station.records(route)) {
            log.append(tx, route.stream, List.of(item));
        }
        if (station.guest != null) {
            log.append(
                    tx,
                    station.guest.migration().outbound(),
                    List.of(Hop.item(output, item).wrapped()));
        }
        if (station.spec.history() > 0 && output.equals(node())) {
            new Ledger(station.node.notes.in(tx)).add(item, station.spec.history());
        }
        route.send(tx, item);
    }

    private Route named(String output) {
        String stream = node() + "." + output;
        Route bound = station.routes.get(stream);
        return bound != null ? bound : new Route(Names.stream(stream));
    }

    /** Tells whatever it feeds that nothing more will come. */
    void end() {
        station.routes.values().forEach(route -> route.end(tx));
        if (station.guest != null) {
            Item end = Hop.of(Hop.Kind.END, "").wrapped();
            station.circuit.site.log.append(tx, station.guest.migration().outbound(), List.of(end));
        }
    }

    @Override
    public State state() {
        return station.node.state.in(tx);
    }

    @Override
    public void after(String key, Duration delay) {
        set(key, new Notes.Timer(tx.now().plus(delay).toEpochMilli(), 0));
    }

    @Override
    public void every(String key, Duration period) {
        long millis = Math.max(1, period.toMillis());
        set(key, new Notes.Timer(tx.now().toEpochMilli() + millis, millis));
    }

    void set(String key, Notes.Timer timer) {
        Schedule schedule = Schedule.at(Instant.ofEpochMilli(timer.due())).standing();
        tx.schedule(
                station.node.program,
                timerKey(key),
                Hop.of(Hop.Kind.TIMER, key),
                timer.period() == 0 ? schedule : schedule.thenEvery(Duration.ofMillis(timer.period())));
        station.node.notes(tx).timer(key, timer);
    }

    @Override
    public void cancel(String key) {
        tx.cancel(station.node.program, timerKey(key));
        station.node.notes(tx).timer(key, null);
    }

    /** Timers of one key keep their order whatever their program, so no two nodes may share one. */
    private String timerKey(String key) {
        return node() + " " + key;
    }
}
