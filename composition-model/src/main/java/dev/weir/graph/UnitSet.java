package dev.weir.graph;

import java.util.BitSet;

/** An immutable set of one graph's units, by index. The scheduler works on its words, 64 units at a time. */
public final class UnitSet {
    private final long[] words;

    private UnitSet(long[] words) {
        this.words = words;
    }

    static UnitSet of(BitSet members, int units) {
        long[] words = new long[(units + Long.SIZE - 1) / Long.SIZE];
        long[] used = members.toLongArray();
        System.arraycopy(used, 0, words, 0, used.length);
        return new UnitSet(words);
    }

    public boolean contains(UnitNode unit) {
        return (words[unit.index() / Long.SIZE] & (1L << unit.index())) != 0;
    }

    public boolean intersects(UnitSet other) {
        for (int i = 0; i < words.length; i++) {
            if ((words[i] & other.words[i]) != 0) {
                return true;
            }
        }
        return false;
    }

    /** The union, which is one of the two where that holds the other. */
    public UnitSet union(UnitSet other) {
        if (containsAll(other)) {
            return this;
        }
        if (other.containsAll(this)) {
            return other;
        }
        long[] union = words.clone();
        for (int i = 0; i < union.length; i++) {
            union[i] |= other.words[i];
        }
        return new UnitSet(union);
    }

    private boolean containsAll(UnitSet other) {
        for (int i = 0; i < words.length; i++) {
            if ((other.words[i] & ~words[i]) != 0) {
                return false;
            }
        }
        return true;
    }

    public int words() {
        return words.length;
    }

    public long word(int index) {
        return words[index];
    }
}
