package dev.weir.core;

import dev.weir.codec.ByteSink;
import dev.weir.codec.Codec;

/** How the values of one program, stream, signal, reply or memo are stored. Any thread may use it. */
record Slot(int code, String name, Codec<Object> codec) {
    /** A copy that no later change by its owner can reach. */
    Object copy(Object value) {
        try {
            return codec.copy(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("A value for \"" + name + "\" does not fit: " + e.getMessage(), e);
        }
    }

    /** Writes a value and gives its size. Whatever passes here once can be stored later without fail. */
    int write(Object value, ByteSink sink) {
        int start = sink.size();
        codec.write(value, sink);
        return Limits.value(name, sink.size() - start);
    }

    /** The size that a value would be stored in. */
    int measure(Object value, ByteSink scratch) {
        scratch.clear();
        return write(value, scratch);
    }

    /** Checks a user's value and gives its stored form. */
    Payload pack(Object value) {
        Payload payload = store(copy(value));
        Limits.value(name, payload.bytes().length);
        return payload;
    }

    /** The stored form of a value that has been checked before. */
    Payload store(Object value) {
        return new Payload(code, codec.encode(value));
    }
}
