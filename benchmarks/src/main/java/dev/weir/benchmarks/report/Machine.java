package dev.weir.benchmarks.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The hardware and the JVM, in words. */
public final class Machine {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private Machine() {}

    public static String describe(Path scratch) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "%d cores of %s, %.0f GiB of memory, stores on %s, %s, Java %s",
                system.getAvailableProcessors(),
                processor().orElse(system.getArch()),
                system.getTotalMemorySize() / (double) (1 << 30),
                Files.getFileStore(scratch).type(),
                system.getName(),
                System.getProperty("java.version"));
    }

    private static Optional<String> processor() throws IOException {
        if (!Files.exists(CPU_INFO)) {
            return Optional.empty();
        }
        return Files.readAllLines(CPU_INFO).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }
}
