package dev.weir;

/** Names a typed note that a transaction leaves, with {@link Tx#leave}, for its own compensation. */
public final class Memo<T> extends Handle<T> {
    private Memo(String name, Type<T> type) {
        super("a memo", name, type);
    }

    public static <T> Memo<T> of(String name, Class<T> type) {
        return of(name, Type.of(type));
    }

    public static <T> Memo<T> of(String name, Type<T> type) {
        return new Memo<>(name, type);
    }
}
