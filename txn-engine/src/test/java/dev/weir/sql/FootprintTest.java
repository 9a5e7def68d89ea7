package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Weir's libraries do to a small application, which is compiled as a module and run in a process of its own. */
class FootprintTest {
    private static final String MODULE = """
            open module app {
                requires dev.weir.engine;
                requires java.naming;
                requires org.apache.derby.tools;
            }
            """;

    private static final String MAIN = """
            package app;

            import dev.weir.*;
            import dev.weir.engine.*;
            import java.nio.file.*;
            import java.util.*;

            public class Main {
                public static void main(String[] args) throws Exception {
                    Database ledger = Database.of("ledger");
                    Program<String> run = Program.of("run", String.class);
                    var source = new org.apache.derby.jdbc.EmbeddedXADataSource();
                    source.setDatabaseName("memory:ledger");
                    source.setCreateDatabase("create");
                    boolean sql = args.length > 0;
                    Composition app = Composition.builder("app")
                            .program(run, p -> {
                                if (sql) {
                                    p.uses(ledger).sends((call, text) ->
                                            call.connection(ledger).createStatement().execute(text));
                                } else {
                                    p.runs((tx, text) -> {});
                                }
                            })
                            .build();
                    Options options = sql ? Options.defaults().database(ledger, source) : Options.defaults();
                    // The JDK opens a socket pair of its own with its first file channel.
                    java.nio.channels.FileChannel.open(Path.of(System.getProperty("java.home"), "release")).close();
                    long before = sockets();
                    try (Engine engine = Engine.inMemory(app, options)) {
                        Outcome outcome = engine.invoke(run, "CREATE TABLE t (n INT)").outcome().join();
                        System.out.print(outcome.status() + outcome.reason().orElse(""));
                        System.out.print(", sockets " + (sockets() - before));
                    }
                }

                static long sockets() throws Exception {
                    long sockets = 0;
                    for (var file : Objects.requireNonNullElse(
                            new java.io.File("/proc/self/fd").listFiles(), new java.io.File[0])) {
                        if (Files.isSymbolicLink(file.toPath())
                                && Files.readSymbolicLink(file.toPath()).toString().startsWith("socket:")) {
                            sockets++;
                        }
                    }
                    return sockets;
                }
            }
            """;

    private static final String ON_DISK = """
            package app;

            import dev.weir.*;
            import dev.weir.engine.*;

            public class OnDisk {
                public static void main(String[] args) {
                    Table<Integer, String> notes = Table.of("notes", Integer.class, String.class).onDisk();
                    Program<Integer> fill = Program.of("fill", Integer.class);
                    Composition app = Composition.builder("app")
                            .tables(notes)
                            .program(fill, p -> p.runs((tx, key) -> tx.put(notes, key, "x".repeat(900_000))))
                            .build();
                    StoreLocation store = StoreLocation.files(java.nio.file.Path.of("store"));
                    try (Engine engine = Engine.open(app, store, Options.defaults().heapBudget(32 << 20))) {
                        for (int key = 0; key < 20; key++) {
                            engine.invoke(fill, key).outcome().join();
                        }
                        System.out.print(engine.invoke(fill, 0).outcome().join().status());
                    }
                }
            }
            """;

    private static final String QUIET_DERBY = "-Dderby.stream.error.method=java.io.OutputStream.nullOutputStream";

    @TempDir
    static Path app;

    private static String path;

    @BeforeAll
    static void compile() throws Exception {
        String libraries = Stream.of(Jvm.CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(test-classes|test-databases|junit|jqwik|surefire).*"))
                .collect(Collectors.joining(File.pathSeparator));
        String classes = app.resolve("classes").toString();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "--module-path=" + libraries,
                        "-d",
                        classes,
                        Files.writeString(app.resolve("module-info.java"), MODULE)
                                .toString(),
                        Files.writeString(app.resolve("OnDisk.java"), ON_DISK).toString(),
                        Files.writeString(app.resolve("Main.java"), MAIN).toString());
        assertThat(status).isZero();
        path = classes + File.pathSeparator + libraries;
    }

    @ParameterizedTest
    @ValueSource(strings = {"--class-path", "--module-path"})
    void sqlLeavesNoSocketFileMessageOrThreadThatKeepsTheProcessAlive(String kind, @TempDir Path directory)
            throws Exception {
        String main = kind.equals("--module-path") ? "--module=app/app.Main" : "app.Main";
        assertThat(Jvm.run(directory, List.of(QUIET_DERBY, kind, path, main, "sql")))
                .isEqualTo(new Jvm(0, "COMPLETED, sockets 0"));
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aSmallCompositionWithoutSqlLoadsNothingOfNarayanaOrMvStore(@TempDir Path directory) throws Exception {
        Jvm run = Jvm.run(directory, List.of("-verbose:class", "--class-path", path, "app.Main"));
        assertThat(run.status()).isZero();
        assertThat(run.output())
                .contains("dev.weir.host.embedded.Coordinators")
                .doesNotContain("com.arjuna", "org.jboss", ".h2.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--class-path", "--module-path"})
    void tablesGoToDiskWithNoClassOfH2OnThePath(String kind, @TempDir Path directory) throws Exception {
        assumeTrue(
                getClass().getResource("/weir/shaded/h2/mvstore/MVStore.class") != null
                        || "true".equals(System.getenv("CI")),
                "It needs the jar of storage, which mvn verify makes.");
        String withoutH2 = Stream.of(path.split(File.pathSeparator))
                .filter(entry -> !entry.contains("h2database"))
                .collect(Collectors.joining(File.pathSeparator));
        String main = kind.equals("--module-path") ? "--module=app/app.OnDisk" : "app.OnDisk";
        assertThat(Jvm.run(directory, List.of(kind, withoutH2, main))).isEqualTo(new Jvm(0, "COMPLETED"));
        assertThat(directory.resolve("store/weir-store/tables/tables.mv")).isNotEmptyFile();
    }

    @Test
    void narayanaBringsOnlyItsLogger() {
        assertThat(Stream.of(Jvm.CLASS_PATH.split(File.pathSeparator))
                        .map(entry -> Path.of(entry).getFileName().toString())
                        .filter(jar -> jar.matches("(narayana|jboss|infinispan|jgroups|jakarta|wildfly).*"))
                        .map(jar -> jar.replaceFirst("-[0-9].*", "")))
                .containsExactlyInAnyOrder("narayana-jta", "jboss-logging");
    }
}
