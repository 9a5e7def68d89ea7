package dev.weir;

/**
 * A name with the type of the values that go with it. Keep each in a constant: an engine knows a handle by its
 * identity, and a store by its name.
 */
public abstract sealed class Handle<T> permits Program, Source, Signal, Reply, Memo {
    private final String name;
    private final Type<T> type;

    Handle(String kind, String name, Type<T> type) {
        this.name = Names.check(kind, name);
        this.type = type;
    }

    public final String name() {
        return name;
    }

    public final Type<T> type() {
        return type;
    }

    @Override
    public final String toString() {
        return name;
    }
}
