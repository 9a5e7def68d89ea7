package dev.weir;

/** The one rule for the names that things are stored under. */
final class Names {
    private static final int MAX_LENGTH = 200;

    private Names() {}

    static String check(String kind, String name) {
        if (name.isBlank() || name.length() > MAX_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The name of " + kind + " needs 1 to " + MAX_LENGTH + " printable characters: \"" + name + "\".");
        }
        return name;
    }
}
