package dev.weir.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A main class with its arguments.
 *
 * @param flags for its JVM alone
 * @param isTuned whether its JVM gets the launcher's flags
 * @param release a built checkout of another release, whose Weir it runs on
 */
public record MainClass(
        Jar jar,
        String className,
        List<String> arguments,
        List<String> flags,
        boolean isTuned,
        @Nullable Path release) {
    public static MainClass of(Jar jar, String className, Object... arguments) {
        return new MainClass(
                jar, className, Stream.of(arguments).map(String::valueOf).toList(), List.of(), true, null);
    }

    public static MainClass of(Class<?> type, Object... arguments) {
        return of(Jar.BENCHMARKS, type.getName(), arguments);
    }

    public MainClass withFlag(String flag) {
        List<String> more = Stream.concat(flags.stream(), Stream.of(flag)).toList();
        return new MainClass(jar, className, arguments, more, isTuned, release);
    }

    public MainClass untuned() {
        return new MainClass(jar, className, arguments, flags, false, release);
    }

    public MainClass onRelease(Path checkout) {
        return new MainClass(jar, className, arguments, flags, isTuned, checkout.toAbsolutePath());
    }

    /** With another release, the benchmarks' bare classes take the place of their jar, which would bring this Weir. */
    List<Path> classPath(Path root) {
        return release == null
                ? jar.classPath(root)
                : List.of(Jar.WEIR.in(release), root.resolve("benchmarks/target/classes"));
    }
}
