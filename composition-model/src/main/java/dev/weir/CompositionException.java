package dev.weir;

import java.util.List;

/** Every mistake in a composition, each with how to mend it. */
public final class CompositionException extends WeirException {
    private final List<String> mistakes;

    public CompositionException(String composition, List<String> mistakes) {
        super("Composition \"" + composition + "\" has " + mistakes.size()
                + (mistakes.size() == 1 ? " mistake" : " mistakes") + ":\n- " + String.join("\n- ", mistakes));
        this.mistakes = List.copyOf(mistakes);
    }

    public List<String> mistakes() {
        return mistakes;
    }
}
