package dev.weir.core.schema;

import dev.weir.codec.ByteSink;
import dev.weir.codec.Codec;
import dev.weir.core.common.EncodedValue;
import dev.weir.core.common.InputLimits;
import org.jspecify.annotations.Nullable;

/** How the values of one program, stream, signal, reply or memo are stored. Any thread may use it. */
public record NamedCodec(int code, String name, Codec<Object> codec) {
    /** A copy that no later change by its owner can reach. */
    public Object copy(Object value) {
        return copy(value, null);
    }

    /** The same for a value whose bytes may be at hand. */
    public Object copy(Object value, byte @Nullable [] encoded) {
        try {
            if (encoded == null) {
                return codec.copy(value);
            }
            return codec.isImmutable() ? value : codec.decode(encoded);
        } catch (IllegalArgumentException e) {
            throw doesNotFit(e);
        }
    }

    private IllegalArgumentException doesNotFit(IllegalArgumentException cause) {
        return new IllegalArgumentException("A value for \"" + name + "\" does not fit: " + cause.getMessage(), cause);
    }

    /** Writes a value and gives its size. Whatever passes here once can be stored later without fail. */
    public int write(Object value, ByteSink sink) {
        int start = sink.size();
        codec.write(value, sink);
        return InputLimits.value(name, sink.size() - start);
    }

    /** Checks a user's value, and gives its bytes. */
    public byte[] encode(Object value, ByteSink scratch) {
        scratch.clear();
        try {
            codec.write(value, scratch);
        } catch (IllegalArgumentException e) {
            throw doesNotFit(e);
        }
        InputLimits.value(name, scratch.size());
        return scratch.toByteArray();
    }

    /** Checks a user's value and gives its stored form. */
    public EncodedValue pack(Object value) {
        byte[] encoded = encode(value, new ByteSink());
        // A record's constructor may reject what has been changed in it since.
        copy(value, encoded);
        return new EncodedValue(code, encoded);
    }

    /** The stored form of a value that has been checked before. */
    public EncodedValue store(Object value) {
        return store(value, null);
    }

    /** The same for a value whose bytes may be at hand. */
    public EncodedValue store(Object value, byte @Nullable [] encoded) {
        return new EncodedValue(code, encoded == null ? codec.encode(value) : encoded);
    }
}
