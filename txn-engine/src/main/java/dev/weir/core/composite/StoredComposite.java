package dev.weir.core.composite;

import dev.weir.compensation.RollbackIntent;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.FailureReason;
import dev.weir.core.schema.Origin;
import dev.weir.core.schema.Schema;
import dev.weir.scheduler.Task.State;
import dev.weir.scheduler.Waits.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An unfinished composite as the store has it. {@link Composite} and its parts say what the fields mean. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record StoredComposite(Head head, byte[] commits, Progress progress) {
    private static final byte[] NO_BYTES = {};

    /** What never changes. */
    public record Head(
            Origin.Kind kind,
            String origin,
            @Nullable EncodedValue input,
            @Nullable String key,
            long eventTime,
            long admitted,
            @Nullable BatchOptions terms,
            Map<String, Long> watermarks,
            boolean timed) {
        public BatchWatermarks batchWatermarks() {
            return BatchWatermarks.restore(this);
        }
    }

    /** What is stored again after each change. */
    public record Progress(
            List<StoredStep> steps,
            List<StoredTrigger> unmet,
            Map<String, EncodedValue> replies,
            List<String> shed,
            @Nullable FailureReason trouble,
            @Nullable StoredRollback rollback,
            boolean irreversible,
            boolean read,
            boolean early,
            List<ClientAddress> askers,
            boolean cascades,
            @Nullable String failedUnit,
            @Nullable String note,
            @Nullable Family family) {}

    /** A compensation names the commit that it undoes; any other step names its unit by its triggers. */
    public record StoredStep(
            Step.Stage stage,
            List<StoredTrigger> triggers,
            long commit,
            int attempts,
            int failures,
            boolean gaveUp,
            @Nullable FailureReason trouble,
            boolean parked,
            long backOffUntil,
            int errors,
            long failingMillis) {}

    /**
     * A first trigger has neither source nor input, since its input is the composite's.
     *
     * @param sharesBytes whether its input has only a code, and the bytes are those of the composite's
     */
    public record StoredTrigger(
            String program,
            @Nullable EncodedValue input,
            @Nullable String source,
            @Nullable StoredWait pending,
            @Nullable EncodedValue received,
            boolean inDoubt,
            boolean sharesBytes,
            long children) {}

    public record StoredWait(String signal, String key, long deadline, long number) {}

    public record StoredRollback(
            RollbackIntent.Cause cause, long plan, List<Long> compensated, boolean begun, boolean tracing) {}

    /** The input of one of its triggers, or null for a first trigger. */
    public @Nullable EncodedValue inputOf(StoredTrigger trigger) {
        EncodedValue own = trigger.input();
        return own != null && trigger.sharesBytes()
                ? new EncodedValue(
                        own.code(), Objects.requireNonNull(head.input()).bytes())
                : own;
    }

    static Head head(Composite composite, Schema schema) {
        Origin origin = composite.origin;
        return new Head(
                origin.kind(),
                origin.name(),
                origin.programs().isEmpty()
                        ? null
                        : schema.input(origin.programs().get(0)).store(composite.input, composite.encoded),
                composite.key,
                composite.eventTime,
                composite.admitted,
                composite.terms.isPlain() ? null : composite.terms,
                composite.watermarks.byWindow(),
                composite.watermarks.timed());
    }

    static Progress progress(Composite composite, Schema schema) {
        RollbackIntent rollback = composite.rollback;
        return new Progress(
                steps(composite, schema),
                of(composite, composite.unmet, false, schema),
                composite.replies,
                composite.shed,
                composite.trouble,
                rollback == null
                        ? null
                        : new StoredRollback(
                                rollback.cause,
                                rollback.plan.id(),
                                List.copyOf(rollback.compensated),
                                rollback.begun,
                                rollback.tracing),
                composite.irreversible,
                composite.read,
                composite.early,
                composite.askers(),
                composite.cascades,
                composite.failedUnit,
                composite.note,
                composite.family.orNull());
    }

    private static List<StoredStep> steps(Composite composite, Schema schema) {
        List<StoredStep> stored = new ArrayList<>(1);
        for (Step step = composite.firstStep(); step != null; step = step.nextStep()) {
            if (step.stage() != Step.Stage.FINISHING) {
                stored.add(of(step, schema));
            }
        }
        return stored;
    }

    private static StoredStep of(Step step, Schema schema) {
        return new StoredStep(
                step.stage(),
                of(step.composite, step.triggers, step.isAnnounced() && step.stage() == Step.Stage.FORWARD, schema),
                step.commit == null ? 0 : step.commit.seq(),
                step.attempts + (step.isAnnounced() ? 1 : 0),
                step.failures,
                step.gaveUp(),
                step.trouble,
                step.state() == State.PARKED,
                step.state() == State.BACKING_OFF ? step.until() : 0,
                step.errors,
                step.failingMillis);
    }

    private static List<StoredTrigger> of(
            Composite composite, List<Trigger> triggers, boolean announced, Schema schema) {
        List<StoredTrigger> stored = new ArrayList<>(triggers.size());
        for (int i = 0; i < triggers.size(); i++) {
            stored.add(of(composite, triggers.get(i), announced, schema));
        }
        return stored;
    }

    private static StoredTrigger of(Composite composite, Trigger trigger, boolean announced, Schema schema) {
        Wait wait = trigger.wait;
        boolean shares = trigger.sharesInputWith(composite);
        EncodedValue input = schema.input(trigger.program).store(trigger.input, shares ? NO_BYTES : trigger.encoded);
        trigger.encoded = null;
        return new StoredTrigger(
                trigger.program.name(),
                trigger.source == null ? null : input,
                trigger.source == null ? null : trigger.source.name(),
                wait == null ? null : new StoredWait(wait.signal(), wait.key(), wait.deadline(), wait.number()),
                trigger.received,
                trigger.inDoubt || (announced && trigger.program.spec().hasEffects()),
                shares,
                trigger.children);
    }
}
