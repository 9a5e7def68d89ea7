package dev.weir;

/**
 * Names an XA database that calls may change together with Weir's tables. A program declares it with {@link
 * ProgramBuilder#uses}, and the engine's options say where it is.
 */
public final class Database {
    private final String name;

    private Database(String name) {
        this.name = Names.check("a database", name);
    }

    public static Database of(String name) {
        return new Database(name);
    }

    public String name() {
        return name;
    }

    @Override
    public String toString() {
        return name;
    }
}
