package dev.weir.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The variables that the commands read. One that is empty is not set, as scripts often leave them. */
final class Environment {
    private Environment() {}

    static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(text -> !text.isEmpty());
    }

    static @Nullable Path path(String name) {
        return get(name).map(Path::of).orElse(null);
    }
}
