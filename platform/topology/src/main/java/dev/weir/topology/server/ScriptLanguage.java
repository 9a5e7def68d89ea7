package dev.weir.topology.server;

import dev.weir.topology.OperatorType;
import java.util.Optional;

/** An operator whose parameter {@code code} is a script. */
public interface ScriptLanguage extends OperatorType {
    /** The ending of its files, such as ".js". A node whose {@code script} names such a file gets this operator. */
    String suffix();

    /** For the language of browsers: the source that gives a script its surroundings, which a browser peer runs too. */
    default Optional<String> browserShim() {
        return Optional.empty();
    }
}
