package dev.weir;

/** Names a program and the type of its input. {@link Composition.Builder#program} gives it its code. */
public final class Program<T> extends Handle<T> {
    private Program(String name, Type<T> type) {
        super("a program", name, type);
    }

    public static <T> Program<T> of(String name, Class<T> input) {
        return of(name, Type.of(input));
    }

    public static <T> Program<T> of(String name, Type<T> input) {
        return new Program<>(name, input);
    }
}
