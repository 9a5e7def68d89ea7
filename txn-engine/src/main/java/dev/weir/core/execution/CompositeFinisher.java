package dev.weir.core.execution;

import dev.weir.Incomplete;
import dev.weir.Status;
import dev.weir.core.admission.CompositeStarter;
import dev.weir.core.admission.Deduplicator;
import dev.weir.core.admission.KeptFailures;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.CheckedBatch;
import dev.weir.core.composite.Archive;
import dev.weir.core.composite.ArchiveIndex;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Composites;
import dev.weir.core.composite.Observer;
import dev.weir.core.rollback.PendingSearches;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.Origin;
import dev.weir.core.schema.Origins;
import dev.weir.core.schema.Schema;
import dev.weir.core.time.Watermarks;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import java.util.Optional;

/** Ends composites: archives them, tells who is waiting, and counts. */
public final class CompositeFinisher {
    private final Graph graph;
    private final Archive archive;
    private final ArchiveIndex archiveIndex;
    private final Schema schema;
    private final Origins origins;
    private final Composites composites;
    private final Observer observer;
    private final Deduplicator deduplicator;
    private final CompositeStarter starter;
    private final KeptFailures failures;
    private final Children children;
    private final PendingSearches searches;
    private final Watermarks watermarks;

    public CompositeFinisher(
            Graph graph,
            Archive archive,
            ArchiveIndex archiveIndex,
            Schema schema,
            Origins origins,
            Composites composites,
            Observer observer,
            Deduplicator deduplicator,
            CompositeStarter starter,
            KeptFailures failures,
            PendingSearches searches,
            Watermarks watermarks,
            Children children) {
        this.children = children;
        this.watermarks = watermarks;
        this.graph = graph;
        this.archive = archive;
        this.archiveIndex = archiveIndex;
        this.schema = schema;
        this.origins = origins;
        this.composites = composites;
        this.observer = observer;
        this.deduplicator = deduplicator;
        this.starter = starter;
        this.failures = failures;
        this.searches = searches;
    }

    /** Ends a composite that has gone forward as far as it will. */
    void finish(Composite composite) {
        if (composite.trouble == null && composite.shed.isEmpty()) {
            end(composite, Status.COMPLETED);
        } else {
            end(composite, composite.trouble == null && !composite.hasCommitted() ? Status.SHED : Status.PARTIAL);
        }
    }

    void end(Composite composite, Status status) {
        composites.remove(composite);
        watermarks.release(composite);
        composite.status = status;
        archive.add(composite, status);
        archiveIndex.ended(composite);
        searches.ended(composite.id, archive);
        if (composite.terms.idempotencyKey() != null) {
            deduplicator.ended(composite, composite.outcome(schema).result);
        }
        observer.ended(composite, status);
        composite.tell(schema);
        if (composite.family.orNull() != null) {
            children.ended(composite, composite.outcome(schema).result);
        }
        if (status != Status.COMPLETED
                && composite.family.link() == null
                && composite.origin.kind() != Origin.Kind.ARCHIVE) {
            didNotComplete(composite, composite.outcome(schema));
        }
    }

    private void didNotComplete(Composite composite, CompositeOutcome ending) {
        if (ending.status() == Status.ROLLED_BACK && composite.trouble != null && composite.trouble.trace() != null) {
            failures.keep(composite, composite.trouble.trace());
        }
        ProgramNode handler = graph.whenIncomplete();
        if (handler != null && composite.origin.kind() != Origin.Kind.REPORT) {
            Incomplete report = new Incomplete(
                    composite.id,
                    composite.origin.name(),
                    Optional.ofNullable(composite.key),
                    ending.status(),
                    ending.reason().orElse(""));
            CheckedBatch arrival = new CheckedBatch(
                    report,
                    composite.key,
                    CheckedBatch.UNTIMED,
                    BatchOptions.carrying(composite.terms.headers()),
                    null);
            starter.start(origins.find(Origin.Kind.REPORT, handler.name()), arrival, false);
        }
    }
}
