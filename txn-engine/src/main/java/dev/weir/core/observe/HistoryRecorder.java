package dev.weir.core.observe;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.Status;
import dev.weir.compensation.RollbackIntent;
import dev.weir.core.composite.Composite;
import dev.weir.core.composite.Family;
import dev.weir.core.composite.Observer;
import dev.weir.core.composite.Step;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.StoreMetadata;
import dev.weir.core.tables.ReadWriteSet;
import dev.weir.graph.Graph;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.UnitNode;
import dev.weir.store.Entry;
import dev.weir.store.Log;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the history log: the lines of the execution history, deflated. Every line starts with its {@code seq}. */
public final class HistoryRecorder implements Observer {
    private static final String DESCRIPTION = "composition";
    private static final int DEFLATE_BUFFER_BYTES = 8192;

    /** Writes some of a line's fields. */
    @FunctionalInterface
    interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    private final Journal journal;
    private final StoreMetadata metadata;
    private final String storeId;
    private List<UnitNode> units = List.of();
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();

    /** Making one costs more than packing a small segment. Its cleaner frees it with the core. */
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);

    public HistoryRecorder(Journal journal, StoreMetadata metadata, String storeId) {
        this.journal = journal;
        this.metadata = metadata;
        this.storeId = storeId;
    }

    /** Notes the composition that runs from now on, unless it looks like the last one. */
    @Override
    public void adopted(Graph graph) {
        units = graph.units();
        Fields description = new HistoryHeader(graph);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        write(description, line);
        String described = line.toString(StandardCharsets.UTF_8);
        if (!described.equals(metadata.get(DESCRIPTION, ""))) {
            metadata.put(DESCRIPTION, described);
            write(json -> {
                json.writeNumberField("seq", journal.next());
                json.writeStringField("store", storeId);
                description.write(json);
            });
        }
    }

    @Override
    public void admitted(Composite composite) {
        event("admit", composite.id, composite, json -> {
            if (composite.origin.stream() != null) {
                json.writeStringField("stream", composite.origin.name());
            }
            Family.Link link = composite.family.link();
            if (link != null) {
                json.writeStringField("parent", Long.toString(link.parent()));
                json.writeStringField("startedBy", link.unit());
            }
            if (composite.key != null) {
                json.writeStringField("key", composite.key);
            }
            if (!composite.terms.ordered()) {
                json.writeBooleanField("ordered", false);
            }
            if (composite.prefix != null) {
                names(
                        json,
                        "required",
                        units.stream()
                                .filter(composite::requires)
                                .map(UnitNode::name)
                                .toList());
            }
            names(json, "triggers", composite.origin.programs());
            json.writeNumberField("time", journal.clocks.now);
        });
    }

    @Override
    public void committed(Step step, long seq, @Nullable ReadWriteSet rows) {
        ReadWriteSet readWriteSet = Objects.requireNonNull(rows);
        boolean forward = step.stage() == Step.Stage.FORWARD;
        event(forward ? "commit" : "compensate", seq, step.composite, json -> {
            json.writeStringField("unit", step.unit().name());
            if (forward) {
                json.writeArrayFieldStart("transactions");
                for (ReadWriteSet.Transaction transaction : readWriteSet.transactions) {
                    writeTransaction(json, transaction.program(), transaction.triggers());
                }
                json.writeEndArray();
            }
            writeRows(json, readWriteSet);
        });
    }

    private static void writeTransaction(JsonGenerator json, ProgramNode program, Collection<ProgramNode> triggers)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("program", program.name());
        names(json, "triggers", triggers);
        json.writeEndObject();
    }

    private static void writeRows(JsonGenerator json, ReadWriteSet readWriteSet) throws IOException {
        json.writeArrayFieldStart("reads");
        for (ReadWriteSet.Read read : readWriteSet.reads) {
            json.writeStartArray();
            json.writeString(read.table());
            json.writeString(read.key());
            json.writeNumber(read.version());
            json.writeEndArray();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("writes");
        for (ReadWriteSet.Write write : readWriteSet.writes) {
            json.writeArray(new String[] {write.table(), write.key()}, 0, 2);
        }
        json.writeEndArray();
    }

    @Override
    public void dropped(Step step) {
        note("fail", step, Objects.requireNonNull(step.trouble).reason());
    }

    @Override
    public void parked(Step step) {
        note("park", step, Objects.requireNonNull(step.trouble).reason());
    }

    @Override
    public void resolved(Step step, String note) {
        note("resolve", step, note);
    }

    @Override
    public void shed(Step step) {
        note("shed", step, "overload");
    }

    /** An event about one unit that has a reason and nothing more. */
    private void note(String event, Step step, String reason) {
        event(event, journal.next(), step.composite, json -> {
            json.writeStringField("unit", step.unit().name());
            json.writeStringField("reason", reason);
        });
    }

    @Override
    public void rollingBack(Composite composite, RollbackIntent.Cause cause) {
        event("rollback", journal.next(), composite, json -> json.writeStringField("cause", word(cause)));
    }

    @Override
    public void ended(Composite composite, Status status) {
        event("end", journal.next(), composite, json -> json.writeStringField("outcome", word(status)));
    }

    /** From here on, a read of this row, which is gone, has version 0. */
    public void forgot(String table, String key) {
        write(json -> {
            json.writeNumberField("seq", journal.next());
            json.writeStringField("event", "forget");
            json.writeArrayFieldStart("rows");
            json.writeArray(new String[] {table, key}, 0, 2);
            json.writeEndArray();
        });
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static void names(JsonGenerator json, String field, Collection<?> named) throws IOException {
        json.writeArrayFieldStart(field);
        for (Object name : named) {
            json.writeString(name.toString());
        }
        json.writeEndArray();
    }

    private void event(String event, long seq, Composite composite, Fields fields) {
        write(json -> {
            json.writeNumberField("seq", seq);
            json.writeStringField("event", event);
            json.writeStringField("id", Long.toString(composite.id));
            fields.write(json);
        });
    }

    private void write(Fields fields) {
        write(fields, lines);
    }

    private static void write(Fields fields, ByteArrayOutputStream out) {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int size() {
        return lines.size();
    }

    /** Ends the entry with a line at its own position, by which a file shows that it holds the whole entry. */
    public Entry seal(long position) {
        write(json -> {
            json.writeNumberField("seq", position);
            json.writeStringField("event", "durable");
        });
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, DEFLATE_BUFFER_BYTES)) {
            lines.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.reset();
        }
        lines.reset();
        return new Entry(Log.HISTORY, position, 0, packed.toByteArray());
    }
}
