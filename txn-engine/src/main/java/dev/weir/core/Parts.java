package dev.weir.core;

import dev.weir.WeirException;
import dev.weir.graph.Graph;
import dev.weir.scheduler.Scheduler;
import org.jspecify.annotations.Nullable;

/** The parts of one core, and how they find each other. Each may use, while it is made, only those made before it. */
final class Parts {
    final Graph graph;
    final Settings settings;
    final Journal journal;
    final Clocks clocks;
    final Outbox outbox = new Outbox();
    final Archive archive = new Archive();

    /** Rows that go by the engine's clock, and rows that go with the horizon. */
    final Sweeper expired = new Sweeper();

    final Sweeper pastHorizon = new Sweeper();
    final Facts facts;
    final String storeId;
    final @Nullable Recorder recorder;
    final Horizon horizon;
    final Schema schema;
    final Origins origins;
    final UserTables tables;
    final Scheduler scheduler;
    final CompositeRows compositeRows;
    final Composites composites;
    final OutputLog outputs;
    final Repeats repeats;
    final Gatherer gatherer;
    final Timers timers;
    final Signals signals;
    final Timekeeper timekeeper;
    final Admission admission;
    final Flow flow;
    final Calls calls;
    final Searches searches;
    final Rollbacks rollbacks;
    final Cascades cascades;
    final Failures failures;
    final Endings endings;

    Parts(Graph graph, Settings settings, Journal journal, String idIfNew) {
        this.graph = graph;
        this.settings = settings;
        this.journal = journal;
        clocks = journal.clocks;
        facts = new Facts(journal.tables);
        storeId = facts.settle("id", idIfNew);
        boolean records = Boolean.parseBoolean(facts.settle("records", Boolean.toString(settings.history != null)));
        if (settings.history != null && !records) {
            throw new WeirException("This store was created without a history, so it has none to write to "
                    + settings.history + ". Ask for one when the store is created.");
        }
        recorder = records ? new Recorder(graph, journal, facts, storeId) : null;
        horizon = new Horizon(journal.tables, facts, settings);
        Properties.replace(journal.tables, graph.properties());
        Catalog catalog = new Catalog(journal.tables);
        tables = new UserTables(this, catalog);
        schema = new Schema(graph, catalog);
        origins = new Origins(graph, schema);
        scheduler = new Scheduler(graph, settings.delayTargetMillis);
        scheduler.tick(clocks.steady);
        compositeRows = new CompositeRows(journal.tables, schema);
        composites = new Composites(compositeRows, origins.timerInlet + 1);
        outputs = new OutputLog(journal.tables);
        repeats = new Repeats(this);
        gatherer = new Gatherer(this);
        timers = new Timers(this);
        signals = new Signals(this);
        timekeeper = new Timekeeper(this);
        admission = new Admission(this);
        flow = new Flow(this);
        calls = new Calls(this);
        searches = new Searches(this);
        rollbacks = new Rollbacks(this);
        cascades = new Cascades(this);
        failures = new Failures(this);
        endings = new Endings(this);
    }

    /** Whether any work is under way that will move on by itself. */
    boolean isBusy() {
        return scheduler.isWorking() || scheduler.isBackingOff() || searches.arePending();
    }
}
