package dev.weir.table.undo;

import dev.weir.codec.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the running transaction overwrote, as stacks of longs, bytes and objects, so that noting a change allocates
 * nothing. A party pushes what it needs and then signs; on rollback it is called to pop the same.
 */
public final class UndoLog {
    public interface Party {
        void undoLast();
    }

    private static final Party NOBODY = () -> {};

    /** There is one log, so it can afford not to grow again for each large transaction. */
    private static final int KEPT_LONGS = 1 << 18;

    private final List<Party> parties = new ArrayList<>();
    private final LongStack longs = new LongStack(KEPT_LONGS);
    private final ByteSink bytes = new ByteSink();
    private final ArrayList<@Nullable Object> objects = new ArrayList<>();
    private final List<Runnable> atCommit = new ArrayList<>();
    private final int actions = enrol(() -> ((Runnable) Objects.requireNonNull(popObject())).run());
    private boolean recording;
    private long signed;

    /** Returns the party's signature. */
    public int enrol(Party party) {
        int free = parties.indexOf(NOBODY);
        if (free >= 0) {
            parties.set(free, party);
            return free;
        }
        parties.add(party);
        return parties.size() - 1;
    }

    /** Lets go of a party that will sign nothing more. Its signature is given out again. */
    public void dismiss(Party party) {
        parties.set(parties.indexOf(party), NOBODY);
    }

    /** Has one of two actions run: the first at the commit, or now outside a transaction; the second on rollback. */
    public void either(Runnable onCommit, Runnable onRollback) {
        if (recording) {
            atCommit.add(onCommit);
            pushObject(onRollback);
            sign(actions);
        } else {
            onCommit.run();
        }
    }

    /** Has an action run if the running transaction is rolled back. */
    public void onRollback(Runnable action) {
        if (recording) {
            pushObject(action);
            sign(actions);
        }
    }

    /** Whether the running transaction has used {@link #either}. */
    public boolean hasActions() {
        return !atCommit.isEmpty();
    }

    public boolean isRecording() {
        return recording;
    }

    public void begin() {
        if (recording) {
            throw new IllegalStateException("A transaction is already running.");
        }
        recording = true;
    }

    public void commit() {
        stopRecording();
        for (int i = 0; i < atCommit.size(); i++) {
            atCommit.get(i).run();
        }
        clear();
    }

    public void rollback() {
        rollbackTo(0);
        stopRecording();
        clear();
    }

    public int savepoint() {
        return longs.size();
    }

    /** Undoes the changes since a savepoint. The transaction goes on. */
    public void rollbackTo(int savepoint) {
        boolean wasRecording = recording;
        recording = false;
        while (longs.size() > savepoint) {
            parties.get(popInt()).undoLast();
        }
        recording = wasRecording;
    }

    public long signed() {
        return signed;
    }

    public void sign(int signature) {
        signed++;
        longs.push(signature);
    }

    public void push(long value) {
        longs.push(value);
    }

    public int popInt() {
        return (int) longs.pop();
    }

    public long pop() {
        return longs.pop();
    }

    public void pushBytes(byte[] source, int offset, int length) {
        bytes.append(source, offset, length);
        longs.push(length);
    }

    /** Pops the last bytes, of this length, and returns where they still lie in {@link #array}. */
    public int popBytes(int length) {
        bytes.truncate(bytes.size() - length);
        return bytes.size();
    }

    public byte[] array() {
        return bytes.array();
    }

    public void pushObject(@Nullable Object value) {
        objects.add(value);
    }

    public @Nullable Object popObject() {
        return objects.remove(objects.size() - 1);
    }

    private void stopRecording() {
        if (!recording) {
            throw new IllegalStateException("No transaction is running.");
        }
        recording = false;
    }

    private void clear() {
        longs.clear();
        bytes.clear();
        if (!objects.isEmpty()) {
            objects.clear();
        }
        if (!atCommit.isEmpty()) {
            atCommit.clear();
        }
    }
}
