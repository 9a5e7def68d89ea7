package dev.weir.host;

import dev.weir.engine.StoreLocation;
import dev.weir.store.Contents;
import dev.weir.store.PostgresStore;
import dev.weir.store.Store;
import dev.weir.store.StoreInUse;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The values behind a {@link StoreLocation}. */
public final class Location implements StoreLocation {
    private final String name;
    private final Supplier<Store> opener;
    private final Supplier<Store> waiter;
    private final BooleanSupplier exists;
    private final Consumer<Contents> creator;

    public Location(String name, Supplier<Store> opener, BooleanSupplier exists, Consumer<Contents> creator) {
        this(name, opener, () -> StoreInUse.waitOut(opener), exists, creator);
    }

    public Location(PostgresStore store) {
        this(store.toString(), () -> store.open(false), () -> store.open(true), store::exists, store::restore);
    }

    private Location(
            String name,
            Supplier<Store> opener,
            Supplier<Store> waiter,
            BooleanSupplier exists,
            Consumer<Contents> creator) {
        this.name = name;
        this.opener = opener;
        this.waiter = waiter;
        this.exists = exists;
        this.creator = creator;
    }

    /** Opens the store, creating it if there is none. */
    public Store open() {
        return opener.get();
    }

    /** Makes a store with these contents, whole or not at all. It refuses if there is one. */
    public void create(Contents contents) {
        creator.accept(contents);
    }

    @Override
    public StoreLocation standby() {
        return new Location(name, waiter, waiter, exists, creator);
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
