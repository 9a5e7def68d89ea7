package dev.weir.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.weir.codec.RecordForm.Field;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;

/** Composes one method handle for a whole record, which the JIT compiles as it would hand-written code: no boxing. */
final class RecordHandles {
    /** A handle takes at most 254 argument slots, and a long or a double takes two. */
    static final int MAX_FIELDS = 120;

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private RecordHandles() {}

    record Writer(MethodHandle handle) {
        void write(Object value, ByteSink sink) {
            try {
                handle.invokeExact(value, sink);
            } catch (Throwable e) {
                throw RecordForm.unchecked(e);
            }
        }
    }

    record Reader(MethodHandle handle) {
        Object read(ByteSource source) {
            try {
                return (Object) handle.invokeExact(source);
            } catch (Throwable e) {
                throw RecordForm.unchecked(e);
            }
        }
    }

    static Writer writer(List<Field> fields) {
        try {
            MethodHandle rest = MethodHandles.empty(methodType(void.class, Object.class, ByteSink.class));
            for (int i = fields.size() - 1; i >= 0; i--) {
                rest = MethodHandles.foldArguments(rest, fieldWriter(fields.get(i)));
            }
            return new Writer(rest);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static Reader reader(Constructor<?> constructor, List<Field> fields) {
        try {
            MethodHandle[] readers = new MethodHandle[fields.size()];
            for (int i = 0; i < readers.length; i++) {
                readers[i] = fieldReader(fields.get(i));
            }
            MethodHandle make = LOOKUP.unreflectConstructor(constructor);
            // Filters run from left to right, which is the order of the fields' bytes.
            MethodHandle filled =
                    MethodHandles.filterArguments(make.asType(make.type().erase()), 0, readers);
            return new Reader(MethodHandles.permuteArguments(
                    filled, methodType(Object.class, ByteSource.class), new int[readers.length]));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle fieldWriter(Field field) throws ReflectiveOperationException {
        Class<?> type = field.accessor().getReturnType();
        MethodHandle get = LOOKUP.unreflect(field.accessor());
        get = get.asType(get.type().erase());
        if (!type.isPrimitive()) {
            MethodHandle write =
                    LOOKUP.bind(field.form(), "write", methodType(void.class, Object.class, ByteSink.class));
            return MethodHandles.filterArguments(write, 0, get);
        }
        Class<?> stored = storedAs(type);
        MethodHandle write =
                LOOKUP.findStatic(RecordHandles.class, "write", methodType(void.class, stored, ByteSink.class));
        return MethodHandles.filterArguments(
                write, 0, MethodHandles.explicitCastArguments(get, methodType(stored, Object.class)));
    }

    private static MethodHandle fieldReader(Field field) throws ReflectiveOperationException {
        Class<?> type = field.accessor().getReturnType();
        if (!type.isPrimitive()) {
            return LOOKUP.bind(field.form(), "read", methodType(Object.class, ByteSource.class));
        }
        Class<?> stored = storedAs(type);
        String name = stored == long.class ? "readSigned" : stored == double.class ? "readDouble" : "readFloat";
        MethodHandle read = LOOKUP.findVirtual(ByteSource.class, name, methodType(stored));
        return MethodHandles.explicitCastArguments(read, methodType(type, ByteSource.class));
    }

    private static Class<?> storedAs(Class<?> primitive) {
        return primitive == double.class || primitive == float.class ? primitive : long.class;
    }

    static void write(long value, ByteSink sink) {
        sink.writeSigned(value);
    }

    static void write(double value, ByteSink sink) {
        sink.writeDouble(value);
    }

    static void write(float value, ByteSink sink) {
        sink.writeFloat(value);
    }
}
