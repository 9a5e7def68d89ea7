package dev.weir.core;

import dev.weir.codec.Migrations;
import dev.weir.core.admin.Explainer;
import dev.weir.core.admin.HealthCheck;
import dev.weir.core.admin.Pauses;
import dev.weir.core.admin.StatsCollector;
import dev.weir.core.admin.StepRepairs;
import dev.weir.core.admission.Admission;
import dev.weir.core.admission.CompositeStarter;
import dev.weir.core.admission.Deduplicator;
import dev.weir.core.admission.Gatherer;
import dev.weir.core.admission.HeapEstimator;
import dev.weir.core.admission.InputChecker;
import dev.weir.core.admission.KeptFailures;
import dev.weir.core.admission.TimerAdmission;
import dev.weir.core.admission.WindowAdmission;
import dev.weir.core.common.EngineSettings;
import dev.weir.core.common.RunningCode;
import dev.weir.core.common.StoredWorkMismatch;
import dev.weir.core.composite.ArchiveIndex;
import dev.weir.core.composite.CompositeRows;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Families;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.PagedComposites;
import dev.weir.core.composite.StalledSteps;
import dev.weir.core.execution.AttemptAnnouncer;
import dev.weir.core.execution.CallTracker;
import dev.weir.core.execution.Children;
import dev.weir.core.execution.CompositeFinisher;
import dev.weir.core.execution.Dispatcher;
import dev.weir.core.execution.Pager;
import dev.weir.core.execution.Recovery;
import dev.weir.core.execution.UnitRunner;
import dev.weir.core.journal.Clocks;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.RestoreHistory;
import dev.weir.core.journal.StoredProperties;
import dev.weir.core.journal.Sweeper;
import dev.weir.core.observe.Counters;
import dev.weir.core.observe.ListenerObserver;
import dev.weir.core.observe.Observers;
import dev.weir.core.observe.TraceObserver;
import dev.weir.core.rollback.CascadeHold;
import dev.weir.core.rollback.Cascades;
import dev.weir.core.rollback.ChildRollbacks;
import dev.weir.core.rollback.PendingSearches;
import dev.weir.core.rollback.RollbackCoordinator;
import dev.weir.core.rollback.StepControl;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.Codebook;
import dev.weir.core.schema.CompositionOutline;
import dev.weir.core.schema.Origins;
import dev.weir.core.schema.Releases;
import dev.weir.core.schema.RetiredShapes;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.TableUpgrade;
import dev.weir.core.tables.UserTables;
import dev.weir.core.tables.WindowUpgrade;
import dev.weir.core.time.Signals;
import dev.weir.core.time.Timekeeper;
import dev.weir.core.time.Timers;
import dev.weir.core.time.Watermarks;
import dev.weir.graph.Graph;
import dev.weir.scheduler.Scheduler;
import dev.weir.table.Tables;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the classes that run one composition, each from those before it. Only the core's own package sees this: every
 * other class gets what it uses through its constructor.
 */
final class CompositionRuntime {
    /** Rows that go by the engine's clock, rows that go at the horizon's age, and rows that go with the archive. */
    final Sweeper expired = new Sweeper();

    final Sweeper aged = new Sweeper();
    final Sweeper pastHorizon = new Sweeper();
    final Graph graph;
    final Tables tables;
    final UserTables userTables;
    final Schema schema;
    final InputChecker checker;
    final Scheduler scheduler;
    final Composites composites;
    final Families families;
    final PendingSearches searches;
    final Timekeeper timekeeper;
    final Timers timers;
    final Signals signals;
    final Deduplicator deduplicator;
    final Gatherer gatherer;
    final HeapEstimator heap;
    final KeptFailures failures;
    final TimerAdmission timerAdmission;
    final Admission admission;
    final Watermarks watermarks;
    final WindowAdmission windowAdmission;
    final Cascades cascades;
    final CascadeHold cascadeHold;
    final AttemptAnnouncer announcer;
    final CallTracker calls;
    final Dispatcher dispatcher;
    final Recovery recovery;
    final PagedComposites paged;
    final Pager pager;
    final ArchiveIndex archiveIndex;
    final Pauses pauses;
    final StepRepairs repairs;
    final Explainer explainer;
    final StatsCollector stats;
    final HealthCheck healthCheck;

    /** The supplier gives the schema of whichever composition the core has at the time. */
    CompositionRuntime(
            Graph graph,
            EngineSettings settings,
            SegmentWriter writer,
            Counters counts,
            Router router,
            AtomicReference<@Nullable RunningCode> activity,
            Supplier<Schema> current) {
        this.graph = graph;
        Journal journal = writer.journal;
        tables = journal.tables;
        Clocks clocks = journal.clocks;
        Migrations.check(graph.changes(), graph.codecs());
        StoredProperties.replace(journal.tables, graph.properties());
        Codebook codebook = new Codebook(journal.tables);
        WindowUpgrade resized = new WindowUpgrade(graph, journal.tables, codebook);
        boolean wentBack = Releases.enter(writer.metadata, graph);
        userTables = new UserTables(
                graph,
                journal,
                clocks,
                expired,
                pastHorizon,
                writer.recorder == null ? null : writer.recorder::forgot,
                new TableUpgrade(graph, journal.tables, codebook, wentBack));
        schema = new Schema(graph, codebook, new RetiredShapes(writer.metadata, journal, writer.horizon), wentBack);
        Observer observer = writer.recorder == null ? counts : new Observers(counts, writer.recorder);
        if (!settings.listeners.isEmpty()) {
            observer = new Observers(observer, new ListenerObserver(schema, clocks, writer.outbox.news));
        }
        if (settings.tracer != null) {
            observer = new Observers(observer, new TraceObserver(settings.tracer, schema, clocks, writer.outbox.news));
        }
        CompositionOutline.write(writer.metadata, graph, codebook);
        Origins origins = new Origins(graph, schema);
        checker = new InputChecker(graph, schema, origins, current, settings.tracer);

        scheduler = new Scheduler(graph, settings.delayTargetMillis);
        scheduler.tick(clocks.steady);
        StalledSteps stalls = new StalledSteps(clocks);
        CompositeRows compositeRows = new CompositeRows(journal.tables, schema);
        paged = new PagedComposites(journal.tables, writer.metadata, true);
        composites =
                new Composites(compositeRows, paged, writer.pagedTickets, this::pageIn, schema, origins.timerInlet + 1);
        archiveIndex = writer.archiveIndex;
        archiveIndex.expireWith(pastHorizon);
        families = new Families(journal.tables, composites);
        searches = new PendingSearches(graph, settings, journal, composites, archiveIndex, writer.outbox.searches);

        timekeeper = new Timekeeper(
                settings, clocks, writer.metadata, userTables, scheduler, composites, expired, this::isBusy);
        watermarks = new Watermarks(graph, settings, journal, userTables, timekeeper);
        timers = new Timers(graph, journal, clocks, schema, router);
        signals = new Signals(
                graph,
                settings,
                journal,
                clocks,
                schema,
                scheduler,
                composites,
                paged,
                this::hasRoomToWake,
                router,
                aged);

        deduplicator = new Deduplicator(journal, clocks, schema, composites, aged);
        CompositeStarter starter = new CompositeStarter(
                graph, journal, clocks, scheduler, composites, observer, timekeeper, signals, watermarks);
        gatherer = new Gatherer(journal, clocks, schema, origins, router, timekeeper, starter, watermarks);
        heap = new HeapEstimator(settings, journal, userTables, scheduler, composites, gatherer);
        failures = new KeptFailures(graph, journal, clocks, schema, origins, timers, deduplicator, starter, heap);
        timerAdmission = new TimerAdmission(settings, schema, origins, composites, timers, starter, heap, failures);
        admission = new Admission(
                graph,
                schema,
                userTables,
                origins,
                composites,
                router,
                observer,
                deduplicator,
                starter,
                gatherer,
                watermarks,
                journal.fetches);
        windowAdmission =
                new WindowAdmission(settings, journal, origins, composites, watermarks, starter, heap, admission);
        List.of(signals, gatherer, timerAdmission, windowAdmission).forEach(timekeeper::add);

        StepControl control = new StepControl(schema, scheduler, stalls, observer, signals, writer.outbox.verdicts);
        RollbackCoordinator rollbacks =
                new RollbackCoordinator(graph, schema, scheduler, composites, observer, timers, control, families);
        cascades =
                new Cascades(graph, clocks, writer.horizon, schema, origins, composites, searches, rollbacks, families);
        Children children = new Children(
                schema,
                origins,
                scheduler,
                composites,
                families,
                starter,
                rollbacks,
                new ChildRollbacks(schema, composites, families, searches, rollbacks, cascades));
        cascadeHold = new CascadeHold(graph, journal, clocks, composites, searches);

        announcer = new AttemptAnnouncer(graph, journal, scheduler, composites);
        calls = new CallTracker(
                journal,
                clocks,
                writer.storeId,
                new RestoreHistory(writer.metadata),
                schema,
                scheduler,
                writer.outbox.verdicts,
                writer.outbox.attempts,
                announcer,
                settings.tracer);
        UnitRunner runner = new UnitRunner(
                graph,
                journal,
                clocks,
                schema,
                userTables,
                router,
                timers,
                heap,
                watermarks,
                writer.recorder != null,
                activity,
                families,
                signals);
        runner.upgrade(resized::finish);
        CompositeFinisher finisher = new CompositeFinisher(
                graph,
                writer.archive,
                archiveIndex,
                schema,
                origins,
                composites,
                observer,
                deduplicator,
                starter,
                failures,
                searches,
                watermarks,
                children);
        dispatcher = new Dispatcher(
                journal,
                clocks,
                writer.outputs,
                scheduler,
                composites,
                stalls,
                router,
                observer,
                signals,
                starter,
                admission,
                control,
                rollbacks,
                cascades,
                calls,
                runner,
                finisher,
                families,
                children);
        pager = new Pager(
                journal, schema, scheduler, composites, compositeRows, paged, writer.pagedTickets, signals, watermarks);
        recovery = new Recovery(
                graph,
                clocks,
                schema,
                origins,
                scheduler,
                composites,
                compositeRows,
                stalls,
                router,
                observer,
                timers,
                starter,
                gatherer,
                failures,
                control,
                rollbacks,
                cascades,
                dispatcher,
                settings,
                paged,
                writer.pagedTickets,
                pager);

        pauses = new Pauses(graph, writer.metadata, scheduler, stalls);
        repairs = new StepRepairs(graph, scheduler, composites, control, rollbacks, calls, dispatcher);
        explainer = new Explainer(graph, clocks, schema, scheduler, composites, paged, families);
        stats = new StatsCollector(
                graph,
                journal,
                clocks,
                writer.horizon,
                writer.readers,
                userTables,
                scheduler,
                composites,
                counts,
                timers,
                heap,
                failures,
                watermarks);
        healthCheck = new HealthCheck(
                graph,
                settings,
                clocks,
                writer.horizon,
                writer.readers,
                origins,
                scheduler,
                composites,
                stalls,
                heap,
                cascadeHold,
                calls,
                pauses,
                watermarks);
    }

    private void pageIn(long id) {
        try {
            recovery.pageIn(id);
        } catch (StoredWorkMismatch mismatch) {
            tables.requireSound();
            // The open checked its form, so its own class rejects a value. That is no refusal: rows have changed.
            throw new IllegalStateException(mismatch.getMessage(), mismatch);
        }
    }

    private boolean hasRoomToWake() {
        return heap.hasRoomToWake();
    }

    /** Whether any work is under way that will move on by itself. */
    boolean isBusy() {
        return isWorking() || scheduler.isBackingOff();
    }

    boolean archiveMayGo(long position) {
        return families.allowsTrim(position) && cascadeHold.allows(position);
    }

    /** The same, but for retries that are not yet due. */
    boolean isWorking() {
        return scheduler.isWorking() || admission.hasInputInLine() || searches.arePending();
    }
}
