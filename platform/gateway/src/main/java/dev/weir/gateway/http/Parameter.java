package dev.weir.gateway.http;

/** A named value that a route takes: in its path if the path has a place for it, else in the query or a form. */
public record Parameter(String name, Type type, boolean isRequired, String description) {
    /** The JSON type of a parameter. */
    public enum Type {
        STRING,
        BOOLEAN,
        INTEGER,
        /** Of strings. */
        ARRAY
    }

    public static Parameter required(String name, String description) {
        return new Parameter(name, Type.STRING, true, description);
    }

    public static Parameter optional(String name, String description) {
        return new Parameter(name, Type.STRING, false, description);
    }

    public static Parameter flag(String name, String description) {
        return new Parameter(name, Type.BOOLEAN, false, description);
    }

    public static Parameter integer(String name, String description) {
        return new Parameter(name, Type.INTEGER, false, description);
    }

    public static Parameter list(String name, String description) {
        return new Parameter(name, Type.ARRAY, false, description);
    }

    public Parameter required() {
        return new Parameter(name, type, true, description);
    }
}
