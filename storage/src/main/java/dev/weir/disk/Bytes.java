package dev.weir.disk;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Bytes that never change, as the key of a hash map. Those of different owners differ. */
public final class Bytes {
    /** So that nobody can choose keys that collide. Nothing may depend on the order of hashes. */
    private static final long SEED = new SplittableRandom().nextLong();

    private final int owner;
    private final byte[] array;
    private final int hash;

    public Bytes(int owner, byte[] array) {
        this.owner = owner;
        this.array = array;
        hash = (int) longHash(SEED * (2L * owner + 1), array);
    }

    int owner() {
        return owner;
    }

    public byte[] array() {
        return array;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes bytes && owner == bytes.owner && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Each bit of it depends on all of the bytes, and not linearly, so that sums of such hashes differ too. */
    public static long longHash(byte[] bytes) {
        return longHash(0, bytes);
    }

    static long longHash(long seed, byte[] bytes) {
        long hash = seed + bytes.length;
        for (byte each : bytes) {
            hash = Long.rotateLeft((hash ^ each) * 0x9E3779B97F4A7C15L, 29);
        }
        hash = (hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L;
        return hash ^ (hash >>> 32);
    }
}
