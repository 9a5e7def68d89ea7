package dev.weir.core.composite;

import dev.weir.codec.ByteSink;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.schema.NamedCodec;
import dev.weir.core.schema.Schema;
import dev.weir.core.tables.OpenTable.Stamp;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.UnitNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Writes the {@link Commit} of the running unit. */
public final class CommitWriter {
    private final Schema schema;
    private final ByteSink body = new ByteSink();
    private final List<TimerKey> timers = new ArrayList<>();

    public CommitWriter(Schema schema) {
        this.schema = schema;
    }

    public void begin() {
        body.clear();
        timers.clear();
    }

    /** Notes a transaction that does not simply stand. Its inputs are kept only if code can compensate it. */
    public void transaction(ProgramNode program, List<Trigger> triggers, int from, int to, List<EncodedValue> memos) {
        NamedCodec slot = schema.input(program);
        int inputs = program.spec().isCompensated() ? to - from : 0;
        body.writeVarLong(slot.code());
        body.writeVarLong(inputs * 2L + (memos.isEmpty() ? 0 : 1));
        for (int i = 0; i < inputs; i++) {
            Trigger trigger = triggers.get(from + i);
            if (trigger.encoded == null) {
                slot.write(trigger.input, body);
            } else {
                body.append(trigger.encoded, 0, trigger.encoded.length);
            }
        }
        if (!memos.isEmpty()) {
            body.writeVarLong(memos.size());
            for (EncodedValue memo : memos) {
                body.writeVarLong(memo.code());
                body.writeBytes(memo.bytes());
            }
        }
    }

    public void timer(TimerKey key) {
        timers.add(key);
    }

    public void appendTo(Composite composite, UnitNode unit, long seq, Collection<Stamp> readFrom) {
        int flags = (readFrom.isEmpty() ? 0 : Commit.HAS_READS) | (timers.isEmpty() ? 0 : Commit.HAS_TIMERS);
        ByteSink whole = composite.commits;
        whole.writeVarLong(((long) schema.code(unit) << Commit.FLAG_BITS) | flags);
        whole.writeVarLong(seq - composite.id);
        if (!readFrom.isEmpty()) {
            whole.writeVarLong(readFrom.size());
            readFrom.forEach(stamp -> whole.writeVarLong(seq - stamp.seq()));
        }
        if (!timers.isEmpty()) {
            whole.writeVarLong(timers.size());
            for (TimerKey timer : timers) {
                whole.writeString(timer.program());
                whole.writeString(timer.key());
            }
        }
        whole.writeVarLong(body.size());
        whole.append(body);
    }
}
