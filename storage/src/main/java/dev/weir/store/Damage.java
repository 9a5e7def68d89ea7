package dev.weir.store;

import dev.weir.WeirException;

/** The sentences for a store that cannot be trusted. */
final class Damage {
    private Damage() {}

    static WeirException of(Database database, String what) {
        return new WeirException(sentence(database.name(), what));
    }

    static String sentence(String store, String what) {
        return store + " is damaged (" + what + "); restore it from a backup.";
    }

    static WeirException inEntry(Database database, Log log, long position, String what) {
        return of(database, "the " + log + " entry at position " + position + " " + what);
    }

    static WeirException newerFormat(String store, long found, int known) {
        return new WeirException(store + " has format " + found + ", but this version of Weir reads only" + " format "
                + known + "; open it with a newer version.");
    }
}
