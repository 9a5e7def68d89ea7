package dev.weir.core.stored;

import dev.weir.Row;
import dev.weir.Type;
import dev.weir.codec.ByteSource;
import dev.weir.codec.Codec;
import dev.weir.core.admission.Deduplicator;
import dev.weir.core.admission.KeptFailures;
import dev.weir.core.common.BatchOptions;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.FailureReason;
import dev.weir.core.composite.ClientAddress;
import dev.weir.core.composite.CompositeRows;
import dev.weir.core.composite.StoredComposite;
import dev.weir.core.composite.TimerKey;
import dev.weir.core.journal.Horizon;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.ReaderPositions;
import dev.weir.core.journal.StoreMetadata;
import dev.weir.core.journal.SystemTable;
import dev.weir.core.schema.Codebook;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.CompositionOutline;
import dev.weir.core.schema.Origin;
import dev.weir.core.time.Signals;
import dev.weir.core.time.Timers;
import dev.weir.core.time.Watermarks;
import dev.weir.spec.ChangeSpec;
import dev.weir.store.Log;
import dev.weir.table.Rows;
import dev.weir.table.Tables;
import dev.weir.window.TimeWindow;
import dev.weir.window.WindowTables;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings what release 0.1.0 stored into today's format. No other class of the engine knows that there was another. The rows are
 * rewritten in memory as the store opens, so they become durable with its first segment, all at once or not at all. The
 * logs other than the state's are read as they are.
 */
public final class FormatOne {
    private static final String FORMAT = "format";
    private static final String TODAY = "2";

    private static final String PAYLOAD = "record(code:int,bytes:maybe(bytes))";
    private static final String TROUBLE = "maybe(record(reason:maybe(string),refused:boolean,trace:maybe(string)))";
    private static final String KIND = "maybe(enum(STREAM,INVOCATION,TIMER,REPORT,ARCHIVE))";
    private static final String STATUS = "maybe(enum(COMPLETED,PARTIAL,SHED,ROLLED_BACK,REPEATED))";
    private static final String STRINGS = "maybe(list(maybe(string)))";
    private static final String HEADERS = "maybe(map(maybe(string),maybe(string)))";
    private static final String TERMS = "maybe(record(headers:" + HEADERS + ",ordered:boolean,required:" + STRINGS
            + ",priority:int,idempotencyKey:maybe(string)))";
    private static final String ADDRESS = "maybe(record(client:maybe(string),request:long,tallied:boolean))";
    private static final String POSITION = "maybe(record(producer:maybe(string),number:long,note:maybe(string)))";
    private static final String CLAIM =
            "maybe(record(signal:maybe(string),key:maybe(string),deadline:long,number:long,composite:long))";
    private static final String VALUE = "maybe(record(kind:maybe(enum(TABLE,STAMPS,EXPIRIES,UNIT,PROGRAM,STREAM,SIGNAL,"
            + "REPLY,MEMO)),name:maybe(string),shape:maybe(string),bytes:maybe(bytes)))";
    private static final String TRIGGERS = "maybe(list(maybe(record(program:maybe(string),input:maybe(" + PAYLOAD
            + "),source:maybe(string),pending:maybe(record(signal:maybe(string),key:maybe(string),deadline:long,"
            + "number:long)),received:maybe(" + PAYLOAD + "),inDoubt:boolean))))";

    private static final String COMPOSITE = "record(kind:" + KIND + ",origin:maybe(string),input:maybe(" + PAYLOAD
            + "),key:maybe(string),eventTime:long,admitted:long,terms:" + TERMS + ",commits:maybe(bytes),"
            + "steps:maybe(list(maybe(record(stage:maybe(enum(FORWARD,CLEANUP,COMPENSATION,FINISHING)),triggers:"
            + TRIGGERS + ",commit:long,attempts:int,failures:int,gaveUp:boolean,trouble:" + TROUBLE
            + ",parked:boolean,backOffUntil:long)))),unmet:" + TRIGGERS + ",replies:maybe(map(maybe(string),maybe("
            + PAYLOAD + "))),shed:" + STRINGS + ",trouble:" + TROUBLE + ",rollback:maybe(record(cause:maybe(enum("
            + "FAILURE,REQUEST,CASCADE)),plan:long,compensated:maybe(list(maybe(long))),begun:boolean,tracing:boolean)),"
            + "irreversible:boolean,read:boolean,early:boolean,askers:maybe(list(" + ADDRESS + ")))";

    private static final String MESSAGE = "sealed(Accepted:record(request:long,id:long),"
            + "Claimed:record(claim:" + CLAIM + "),"
            + "Command:record(from:" + ADDRESS + ",verb:maybe(enum(ROLL_BACK,RETRY,RESOLVE,RESUBMIT,DISCARD,"
            + "TELL_POSITIONS,AWAIT_IDLE,ADVANCE)),subject:long,note:maybe(string)),"
            + "Concluded:record(request:long,id:long,status:" + STATUS + ",trouble:" + TROUBLE + ",shed:" + STRINGS
            + ",replies:maybe(list(" + VALUE + "))),"
            + "Derived:record(value:" + VALUE + ",key:maybe(string),eventTime:long,headers:" + HEADERS + "),"
            + "Done:record(request:long,mark:long),"
            + "Emitted:record(id:long,composite:long,value:" + VALUE + "),"
            + "Passed:record(position:" + POSITION + "),"
            + "Reached:record(request:long,positions:maybe(list(" + POSITION + "))),"
            + "Refused:record(request:long,reason:maybe(string)),"
            + "Share:record(from:" + ADDRESS + ",values:" + VALUE + ",whole:int,last:" + POSITION + "),"
            + "Signalled:record(key:maybe(string),payload:" + VALUE + ",claim:" + CLAIM + "),"
            + "Signalling:record(from:" + ADDRESS + ",key:maybe(string),payload:" + VALUE + "),"
            + "Single:record(from:" + ADDRESS + ",value:" + VALUE + ",key:maybe(string),eventTime:maybe(instant),terms:"
            + TERMS + ",position:" + POSITION + "),"
            + "Tally:record(request:long,ended:maybe(map(" + STATUS + ",maybe(int)))),"
            + "TimerCancelled:record(program:maybe(string),key:maybe(string),owner:long),"
            + "TimerSet:record(key:maybe(string),input:" + VALUE + ",due:long,period:long,cron:maybe(string),"
            + "zone:maybe(zone_id),owner:long,replaces:boolean),"
            + "Unclaimed:record(number:long))";

    record Stretch(long first, long last, long firstTime, long lastTime, long bytes) {}

    record Timer(
            long due,
            EncodedValue input,
            long period,
            @Nullable String cron,
            @Nullable ZoneId zone,
            long owner) {}

    record Failure(
            Origin.Kind kind,
            String origin,
            EncodedValue input,
            @Nullable String key,
            long eventTime,
            BatchOptions terms,
            String error,
            long time) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Unfinished(
            Origin.Kind kind,
            String origin,
            @Nullable EncodedValue input,
            @Nullable String key,
            long eventTime,
            long admitted,
            @Nullable BatchOptions terms,
            byte[] commits,
            List<StoredComposite.StoredStep> steps,
            List<StoredComposite.StoredTrigger> unmet,
            Map<String, EncodedValue> replies,
            List<String> shed,
            @Nullable FailureReason trouble,
            StoredComposite.@Nullable StoredRollback rollback,
            boolean irreversible,
            boolean read,
            boolean early,
            List<ClientAddress> askers) {
        /** Whether it had written to a cascading table was not stored. */
        StoredComposite converted() {
            return new StoredComposite(
                    new StoredComposite.Head(kind, origin, input, key, eventTime, admitted, terms, Map.of(), false),
                    commits,
                    new StoredComposite.Progress(
                            steps,
                            unmet,
                            replies,
                            shed,
                            trouble,
                            rollback,
                            irreversible,
                            read,
                            early,
                            askers,
                            true,
                            null,
                            null,
                            null));
        }
    }

    private final Tables tables;
    private final StoreMetadata metadata;

    /** When the store was last written. What aged by position starts from here, so nothing goes earlier than it would have. */
    private final long written;

    private FormatOne(Journal journal) {
        tables = journal.tables;
        metadata = new StoreMetadata(tables);
        written = journal.clocks.wall;
    }

    /**
     * Leaves the rows of a journal in today's format, whichever they were in. None of them may be open yet.
     *
     * @param lastOutput gives the position of the output log's last entry at or before another
     */
    public static void convert(Journal journal, LongUnaryOperator lastOutput) {
        FormatOne store = new FormatOne(journal);
        if (store.metadata.get(FORMAT, "").isEmpty()) {
            store.metadata.put(FORMAT, TODAY);
            if (journal.position() > 0) {
                store.convertHorizon(lastOutput);
                store.convertComposites();
                store.convertTimers();
                store.convertKeysAndFailures();
                store.convertSignals();
                store.convertWindows(journal.clocks.now);
            }
        }
    }

    /** Reads a message that a cluster of that release left in Kafka, as one of the records inside today's type. */
    public static <M> Function<ByteSource, M> messageReader(Class<M> message) {
        Map<String, Object> defaults = Map.of(
                "Accepted.repeat",
                false,
                "Share.dropsOverlap",
                true,
                "TimerSet.outlastsFailure",
                false,
                "TimerCancelled.failed",
                false);
        ChangeSpec added = new ChangeSpec();
        for (Class<?> kind : message.getDeclaredClasses()) {
            defaults.forEach((name, value) -> {
                if (name.startsWith(kind.getSimpleName() + ".")) {
                    added.defaults.put(new ChangeSpec.Member(kind, name.substring(name.indexOf('.') + 1)), value);
                }
            });
        }
        return Codec.of(Type.of(message)).reader(MESSAGE, added);
    }

    /** One set of stretches stood for all logs, and did not say which streams had outputs in them. */
    private void convertHorizon(LongUnaryOperator lastOutput) {
        List<String> streams = new Codebook(tables)
                .items().keySet().stream()
                        .filter(item -> item.kind() == Codebook.Kind.STREAM)
                        .map(Codebook.Item::name)
                        .toList();
        String position = metadata.get("horizon", "0");
        metadata.remove("horizon");
        Stream.of(Log.values()).forEach(log -> metadata.put(Horizon.fact(log), position));
        String cut = Long.toString(lastOutput.applyAsLong(Long.parseLong(position)));
        streams.forEach(stream -> metadata.put(ReaderPositions.TRIMMED + stream, cut));
        Rows<Long, Stretch> before = SystemTable.MARKS.open(tables, Long.class, Stretch.class);
        List<Row<Long, Stretch>> stretches = before.scan();
        stretches.forEach(row -> before.delete(row.key()));
        Rows<Horizon.Key, Horizon.Stretch> after =
                SystemTable.MARKS.open(tables, Horizon.Key.class, Horizon.Stretch.class);
        for (Row<Long, Stretch> row : stretches) {
            Stretch old = row.value();
            Map<String, Long> outputs = new TreeMap<>();
            long last = lastOutput.applyAsLong(old.last());
            streams.forEach(stream -> outputs.put(stream, last));
            for (Log log : Log.values()) {
                after.put(
                        new Horizon.Key(log, old.first()),
                        new Horizon.Stretch(
                                old.first(),
                                old.last(),
                                old.firstTime(),
                                old.lastTime(),
                                log == Log.ARCHIVE ? old.bytes() : 0,
                                log == Log.OUTPUT ? outputs : Map.of()));
            }
        }
    }

    private void convertComposites() {
        ChangeSpec added = new ChangeSpec();
        added.defaults.put(new ChangeSpec.Member(StoredComposite.StoredTrigger.class, "sharesBytes"), false);
        added.defaults.put(new ChangeSpec.Member(StoredComposite.StoredTrigger.class, "children"), 0L);
        added.defaults.put(new ChangeSpec.Member(StoredComposite.StoredStep.class, "errors"), 0);
        added.defaults.put(new ChangeSpec.Member(StoredComposite.StoredStep.class, "failingMillis"), 0L);
        new CompositeRows(tables, null)
                .rewrite(Codec.of(Type.of(Unfinished.class))
                        .reader(COMPOSITE, added)
                        .andThen(Unfinished::converted));
    }

    /** Whether a timer was set by a delay was not stored. One with a period nearly always is. */
    private void convertTimers() {
        rewrite(SystemTable.TIMERS, TimerKey.class, Timer.class, Timers.Timer.class, (key, old) -> {
            Timers.Anchor anchor = old.cron() != null
                    ? Timers.Anchor.CALENDAR
                    : old.period() > 0 ? Timers.Anchor.DELAY : Timers.Anchor.TIME;
            return new Timers.Timer(
                    old.due(), old.input(), old.period(), old.cron(), old.zone(), old.owner(), anchor, false, Map.of());
        });
    }

    /** A failure had lost its idempotency key, and named its unit only in its text. */
    private void convertKeysAndFailures() {
        Map<Long, String> keysOfFailures = new HashMap<>();
        rewrite(
                SystemTable.IDEMPOTENCY,
                Deduplicator.Key.class,
                Deduplicator.First.class,
                Deduplicator.First.class,
                (key, old) -> {
                    CompositeOutcome.Result result = old.result();
                    if (result != null
                            && result.trouble() != null
                            && result.trouble().trace() != null) {
                        keysOfFailures.put(old.composite(), key.key());
                    }
                    return new Deduplicator.First(old.composite(), result, written);
                });
        Map<String, String> units = CompositionOutline.read(metadata).unitsByProgram();
        rewrite(SystemTable.FAILURES, Long.class, Failure.class, KeptFailures.Kept.class, (id, old) -> {
            String unit = units.values().stream()
                    .filter(name -> old.error().startsWith("Unit \"" + name + "\" failed"))
                    .findFirst()
                    .orElse(units.getOrDefault(old.origin(), ""));
            return new KeptFailures.Kept(
                    old.kind(),
                    old.origin(),
                    old.input(),
                    old.key(),
                    old.eventTime(),
                    old.terms().withIdempotencyKey(keysOfFailures.get(id)),
                    old.error(),
                    old.time(),
                    unit,
                    1);
        });
    }

    /** Every time window was closed by the engine's clock. Its timers still fire, and find nothing or what is due anyway. */
    private void convertWindows(long now) {
        Rows<Watermarks.Key, Watermarks.Mark> marks =
                SystemTable.WATERMARKS.open(tables, Watermarks.Key.class, Watermarks.Mark.class);
        new Codebook(tables)
                .items().keySet().stream()
                        .flatMap(item -> WindowTables.parse(item.name()).stream())
                        .filter(name -> name.part().equals(WindowTables.CLOSINGS))
                        .forEach(name -> marks.put(
                                new Watermarks.Key(name.window(), Watermarks.CLOSED),
                                new Watermarks.Mark(TimeWindow.NO_WATERMARK, now)));
    }

    private void convertSignals() {
        rewrite(
                SystemTable.SIGNALS,
                Signals.Early.class,
                EncodedValue.class,
                Signals.Kept.class,
                (key, old) -> new Signals.Kept(old, written));
    }

    /** Row by row and in place, since the store must open in the heap that it was written in. */
    private <K, A, B> void rewrite(
            SystemTable table, Class<K> key, Class<A> before, Class<B> after, BiFunction<K, A, B> change) {
        Codec<K> keys = Codec.of(Type.of(key));
        Codec<A> old = Codec.of(Type.of(before));
        Codec<B> today = Codec.of(Type.of(after));
        tables.rewrite(
                table.code, (keyBytes, value) -> today.encode(change.apply(keys.read(keyBytes), old.read(value))));
    }
}
