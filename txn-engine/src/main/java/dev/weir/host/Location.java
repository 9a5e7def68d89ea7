package dev.weir.host;

import dev.weir.engine.StoreLocation;
import dev.weir.store.Store;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The values behind a {@link StoreLocation}. */
public final class Location implements StoreLocation {
    private final String name;
    private final Supplier<Store> opener;
    private final BooleanSupplier exists;

    public Location(String name, Supplier<Store> opener, BooleanSupplier exists) {
        this.name = name;
        this.opener = opener;
        this.exists = exists;
    }

    /** Opens the store, creating it if there is none. */
    public Store open() {
        return opener.get();
    }

    @Override
    public boolean exists() {
        return exists.getAsBoolean();
    }

    @Override
    public String toString() {
        return name;
    }
}
