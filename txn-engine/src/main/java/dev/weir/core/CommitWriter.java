package dev.weir.core;

import dev.weir.codec.ByteSink;
import dev.weir.core.OpenTable.Stamp;
import dev.weir.graph.ProgramNode;
import dev.weir.graph.UnitNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Writes the {@link Commit} of the running unit. */
final class CommitWriter {
    private final Schema schema;
    private final ByteSink body = new ByteSink();
    private final ByteSink whole = new ByteSink();
    private final List<Timers.Key> timers = new ArrayList<>();

    CommitWriter(Schema schema) {
        this.schema = schema;
    }

    void begin() {
        body.clear();
        timers.clear();
    }

    /** Notes a transaction that does not simply stand. Its inputs are kept only if code can compensate it. */
    void transaction(ProgramNode program, List<Trigger> triggers, int from, int to, List<Payload> memos) {
        Slot slot = schema.input(program);
        int inputs = program.spec().isCompensated() ? to - from : 0;
        body.writeVarLong(slot.code());
        body.writeVarLong(inputs * 2L + (memos.isEmpty() ? 0 : 1));
        for (int i = 0; i < inputs; i++) {
            slot.write(triggers.get(from + i).input, body);
        }
        if (!memos.isEmpty()) {
            body.writeVarLong(memos.size());
            for (Payload memo : memos) {
                body.writeVarLong(memo.code());
                body.writeBytes(memo.bytes());
            }
        }
    }

    void timer(Timers.Key key) {
        timers.add(key);
    }

    void appendTo(Composite composite, UnitNode unit, long seq, Collection<Stamp> readFrom) {
        int flags = (readFrom.isEmpty() ? 0 : Commit.HAS_READS) | (timers.isEmpty() ? 0 : Commit.HAS_TIMERS);
        whole.clear();
        whole.append(composite.commits, 0, composite.commits.length);
        whole.writeVarLong(((long) schema.code(unit) << Commit.FLAG_BITS) | flags);
        whole.writeVarLong(seq - composite.id);
        if (!readFrom.isEmpty()) {
            whole.writeVarLong(readFrom.size());
            readFrom.forEach(stamp -> whole.writeVarLong(seq - stamp.seq()));
        }
        if (!timers.isEmpty()) {
            whole.writeVarLong(timers.size());
            for (Timers.Key timer : timers) {
                whole.writeString(timer.program());
                whole.writeString(timer.key());
            }
        }
        whole.writeVarLong(body.size());
        whole.append(body);
        composite.commits = whole.toByteArray();
    }
}
