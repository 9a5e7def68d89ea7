package dev.weir;

/** Names a typed answer that a program gives with {@link Tx#reply} and the caller finds in the outcome. */
public final class Reply<T> extends Handle<T> {
    private Reply(String name, Type<T> type) {
        super("a reply", name, type);
    }

    public static <T> Reply<T> of(String name, Class<T> type) {
        return of(name, Type.of(type));
    }

    public static <T> Reply<T> of(String name, Type<T> type) {
        return new Reply<>(name, type);
    }
}
