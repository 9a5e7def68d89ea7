package dev.weir.table;

import static dev.weir.table.RowIds.NONE;

import dev.weir.codec.Codec;
import dev.weir.table.undo.LongStack;
import dev.weir.table.undo.UndoLog;
import org.jspecify.annotations.Nullable;

/**
 * Rows with equal values form a group. The groups are rows themselves, keyed by the value, and a group's one link is its
 * head: the id of its only row, or the number of its {@link Members}. So an index in which every value differs has no
 * object per row. An empty group stays until the next trim, so that an undo finds it by its id.
 *
 * <p>A row's link is the number of the members and its position there; or the group's id, which means position 0.
 */
final class HashIndex<K, I> implements RowIndex<K, I> {
    private static final byte[] NO_VALUE = {};
    private static final int HEAD = 0;

    private final Slots slots;
    private final int column;
    private final UndoLog undo;
    private final int signature;
    private final Slots groups = new Slots(1);
    private final KeyIds<I> values;
    private final Numbered<Members> arrays = new Numbered<>();
    private final LongStack toTrim = new LongStack();
    private long arrayBytes;
    private long prepared;

    HashIndex(Codec<I> codec, Slots slots, int column, UndoLog undo) {
        this.slots = slots;
        this.column = column;
        this.undo = undo;
        values = new KeyIds<>(codec, groups, true);
        signature = undo.enrol(this);
    }

    @Override
    public int column() {
        return column;
    }

    @Override
    public void prepare(K key, @Nullable I value) {
        prepared = value == null ? NONE : values.idOf(value);
        if (value != null && prepared == NONE) {
            throw new IllegalArgumentException(
                    "An index's value may take at most 64 KiB. Index a part of it, or a digest.");
        }
    }

    @Override
    public void apply(long row) {
        long link = slots.link(row, column);
        if (groupOf(link) != prepared) {
            leave(row, link);
            add(row);
        }
    }

    @Override
    public void add(long row) {
        if (prepared != NONE) {
            if (!groups.seek(prepared)) {
                values.insert(NO_VALUE, 0);
            }
            join(row, prepared);
        }
    }

    @Override
    public void remove(long row) {
        long link = slots.link(row, column);
        if (link != ABSENT) {
            leave(row, link);
        }
    }

    /** Notes the row's group, for a rollback, and takes it out of that if it has one. */
    private void leave(long row, long link) {
        if (undo.isRecording()) {
            undo.push(groupOf(link));
            undo.push(row);
            undo.sign(signature);
        }
        if (link != ABSENT) {
            unlink(row, link);
        }
    }

    @Override
    public void undoLast() {
        long row = undo.pop();
        long group = undo.pop();
        remove(row);
        if (group != NONE) {
            join(row, group);
        }
    }

    private void join(long row, long group) {
        long head = groups.link(group, HEAD);
        if (head == ABSENT) {
            groups.setLink(group, HEAD, row);
            slots.setLink(row, column, group);
            return;
        }
        Members members = head > 0 ? arrays.get(head) : newMembers(group, head);
        arrayBytes -= members.heapBytes();
        place(row, members, members.add(row));
        arrayBytes += members.heapBytes();
    }

    private Members newMembers(long group, long firstRow) {
        Members members = new Members(group);
        members.number = arrays.add(members);
        members.add(firstRow);
        arrayBytes += members.heapBytes();
        groups.setLink(group, HEAD, members.number);
        return members;
    }

    private void place(long row, Members members, int position) {
        slots.setLink(row, column, (long) members.number << Integer.SIZE | position);
    }

    private void unlink(long row, long link) {
        slots.setLink(row, column, ABSENT);
        long head = link > 0 ? link >>> Integer.SIZE : groups.link(link, HEAD);
        if (head == row) {
            groups.setLink(link, HEAD, ABSENT);
            toTrim.push(link);
            return;
        }
        Members members = arrays.get(head);
        members.remove(link > 0 ? (int) link : 0);
        if (!members.listed && members.isSparse()) {
            members.listed = true;
            toTrim.push(members.group);
        }
    }

    /** An absent row's is {@link RowIds#NONE}. */
    private long groupOf(long link) {
        return link > 0 ? arrays.get(link >>> Integer.SIZE).group : link;
    }

    @Override
    public int count(I value) {
        long head = headOf(value);
        return head > 0 ? arrays.get(head).size() : head == ABSENT ? 0 : 1;
    }

    @Override
    public void find(I value, LongStack rows) {
        long head = headOf(value);
        if (head > 0) {
            arrays.get(head).addTo(rows);
        } else if (head != ABSENT) {
            rows.push(head);
        }
    }

    private long headOf(I value) {
        long group = values.idOf(value);
        return group != NONE && groups.seek(group) ? groups.link(group, HEAD) : ABSENT;
    }

    @Override
    public void trim() {
        for (int i = 0; i < toTrim.size(); i++) {
            groups.prefetch(toTrim, i);
            long group = toTrim.get(i);
            if (groups.seek(group)) {
                long head = groups.link(group, HEAD);
                if (head == ABSENT || (head > 0 && !trim(arrays.get(head)))) {
                    groups.remove();
                }
            }
        }
        toTrim.clear();
        groups.trim();
    }

    /** Says whether any are left. */
    private boolean trim(Members members) {
        members.listed = false;
        arrayBytes -= members.heapBytes();
        if (members.size() == 0) {
            arrays.remove(members.number);
            return false;
        }
        if (members.isSparse()) {
            members.compact((row, position) -> place(row, members, position));
        }
        arrayBytes += members.heapBytes();
        return true;
    }

    @Override
    public long heapBytes() {
        return groups.heapBytes() + arrays.heapBytes() + arrayBytes + toTrim.heapBytes();
    }
}
