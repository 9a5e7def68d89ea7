package dev.weir;

/** Names something that composites can wait for, by key, with {@link Tx#await}. */
public final class Signal<T> extends Handle<T> {
    private Signal(String name, Type<T> type) {
        super("a signal", name, type);
    }

    public static <T> Signal<T> of(String name, Class<T> payload) {
        return of(name, Type.of(payload));
    }

    public static <T> Signal<T> of(String name, Type<T> payload) {
        return new Signal<>(name, payload);
    }
}
