package dev.weir.host;

import dev.weir.engine.StoreLocation;
import dev.weir.store.PostgresStore;
import dev.weir.store.Store;
import dev.weir.store.StoreInUse;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The values behind a {@link StoreLocation}. */
public final class Location implements StoreLocation {
    private final String name;
    private final Supplier<Store> opener;
    private final Supplier<Store> waiter;
    private final BooleanSupplier exists;

    public Location(String name, Supplier<Store> opener, BooleanSupplier exists) {
        this(name, opener, () -> StoreInUse.waitOut(opener), exists);
    }

    public Location(PostgresStore store) {
        this(store.toString(), () -> store.open(false), () -> store.open(true), store::exists);
    }

    private Location(String name, Supplier<Store> opener, Supplier<Store> waiter, BooleanSupplier exists) {
        this.name = name;
        this.opener = opener;
        this.waiter = waiter;
        this.exists = exists;
    }

    /** Opens the store, creating it if there is none. */
    public Store open() {
        return opener.get();
    }

    @Override
    public StoreLocation standby() {
        return new Location(name, waiter, waiter, exists);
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
