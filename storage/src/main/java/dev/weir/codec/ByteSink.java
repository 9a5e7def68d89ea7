package dev.weir.codec;

import java.util.Arrays;

/** A growing buffer that a {@link ByteSource} reads back. Not thread-safe. */
public final class ByteSink {
    private static final int INITIAL_BYTES = 64;
    private static final int KEPT_BYTES = 4 << 20;
    private static final int MAX_BYTES = Integer.MAX_VALUE - 16;
    private static final int MAX_VARINT_BYTES = 10;

    private byte[] bytes;
    private int size;

    /** How deep inside a recursive value the writer is. It lives here because codecs are shared by threads. */
    int depth;

    /** Whether decimals are written without their scale. */
    boolean byValue;

    public ByteSink() {
        this(INITIAL_BYTES);
    }

    public ByteSink(int room) {
        bytes = new byte[room];
    }

    /** Writes the low eight bits. */
    public void writeByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    /** Writes seven bits a byte, lowest first. A negative number takes ten bytes. */
    public void writeVarLong(long value) {
        reserve(MAX_VARINT_BYTES);
        byte[] target = bytes;
        int at = size;
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            target[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        target[at] = (byte) rest;
        size = at + 1;
    }

    /** Writes a number so that it is short when near zero, on either side. */
    public void writeSigned(long value) {
        writeVarLong(zigzag(value));
    }

    static long zigzag(long value) {
        return (value << 1) ^ (value >> 63);
    }

    void writeFloat(float value) {
        writeFixed(Float.floatToIntBits(value), Float.BYTES);
    }

    void writeDouble(double value) {
        writeFixed(Double.doubleToLongBits(value), Double.BYTES);
    }

    void writeFixed(long value, int width) {
        reserve(width);
        for (int i = 0; i < width; i++) {
            bytes[size++] = (byte) (value >>> (i * Byte.SIZE));
        }
    }

    /**
     * Writes twice the length and a byte for each char, or, past Latin-1, twice the length plus one and a varint for
     * each. UTF-8 would lose a lone surrogate, and so make two different keys one.
     */
    public void writeString(String value) {
        int start = size;
        int length = value.length();
        writeVarLong((long) length << 1);
        reserve(length);
        byte[] target = bytes;
        int at = size;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            seen |= c;
            target[at + i] = (byte) c;
        }
        if (seen <= 0xFF) {
            size = at + length;
            return;
        }
        target[start] |= 1;
        for (int i = 0; i < length; i++) {
            writeVarLong(value.charAt(i));
        }
    }

    /** Writes the length and then the bytes. */
    public void writeBytes(byte[] value) {
        writeVarLong(value.length);
        append(value, 0, value.length);
    }

    public void append(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    public void append(ByteSink other) {
        append(other.bytes, 0, other.size);
    }

    public int size() {
        return size;
    }

    /** Drops all but the first bytes. */
    public void truncate(int size) {
        if (size < 0 || size > this.size) {
            throw new IndexOutOfBoundsException("Cannot cut " + this.size + " bytes to " + size + ".");
        }
        this.size = size;
    }

    /** Drops everything, and lets go of the buffer if it grew huge. */
    public void clear() {
        size = 0;
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[INITIAL_BYTES];
        }
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The buffer itself, whose first {@link #size} bytes count. The next write may replace it. */
    public byte[] array() {
        return bytes;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            grow(more);
        }
    }

    private void grow(int more) {
        long needed = (long) size + more;
        if (needed > MAX_BYTES) {
            throw new IllegalArgumentException("Cannot write more than 2 GiB in one piece.");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * bytes.length)));
    }
}
