package dev.weir.promises;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import java.lang.module.ModuleDescriptor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String[] PURE = {
        "dev.weir.core..", "dev.weir.scheduler", "dev.weir.compensation", "dev.weir.table.."
    };

    /** The modules that each may use, beside the model. The command uses whatever it shows. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            entry("model", ""),
            entry("scheduler", ""),
            entry("compensation", ""),
            entry("storage", ""),
            entry("engine", "scheduler compensation storage"),
            entry("storesql", "engine storage"),
            entry("metrics", "engine"),
            entry("opentelemetry", "engine"),
            entry("rocksdb", "storage"),
            entry("spring", "engine metrics opentelemetry"),
            entry("jackson", ""),
            entry("testkit", "engine storage checker"),
            entry("simulator", "testkit engine storage checker"),
            entry("leaderboard", "engine csv"),
            entry("assistedliving", "engine csv"),
            entry("emergency", "engine"),
            entry("bank", "engine"),
            entry("marketplace", "engine"),
            entry("topology", "engine csv"),
            entry("scripts", "topology"),
            entry("query", "engine topology csv"),
            entry("gateway", "engine topology query metrics csv"),
            entry("kafka", "engine"),
            entry("cluster", "engine storage kafka"));

    private static final Set<String> STAND_ALONE = Set.of("checker", "csv", "service");

    private static final Set<String> EMBEDDED = Set.of("model", "scheduler", "compensation", "storage", "engine");

    private static final Set<String> PLATFORM = Set.of("topology", "gateway", "scripts", "query", "service", "cluster");

    /** The modules whose packages are held to a size. */
    private static final Set<String> SIZED =
            Set.of("model", "scheduler", "compensation", "storage", "engine", "topology", "gateway");

    private static final int MOST_CLASSES_IN_A_CYCLE = 8;
    private static final int MOST_FILES_IN_A_PACKAGE = 25;

    /** Where the public API makes its objects: a pattern of its classes, and one of the classes that they may use. */
    private static final Map<String, String> FACTORIES = Map.ofEntries(
            entry("dev\\.weir\\.\\w+", "dev\\.weir\\.spec\\.\\w+"),
            entry("dev\\.weir\\.Composition", "dev\\.weir\\.graph\\.Graph"),
            entry("dev\\.weir\\.(Window|Join|View|ProgramBuilder)", "dev\\.weir\\.window\\.\\w+"),
            entry("dev\\.weir\\.engine\\.(Batch|Options)", "dev\\.weir\\.core\\.common\\.(UserBatch|EngineSettings)"),
            entry("dev\\.weir\\.engine\\.(Engine|StoreLocation|ClosedStore)", "dev\\.weir\\.(host|inspect)\\..+"),
            entry("dev\\.weir\\.topology\\.Platform", "dev\\.weir\\.topology\\.runtime\\.PlatformBuilder"),
            entry(
                    "dev\\.weir\\.topology\\.(Item|Parameters|MemoryState)",
                    "dev\\.weir\\.topology\\.json\\.Json(Item)?"),
            entry("dev\\.weir\\.query\\.FedQueries", "dev\\.weir\\.query\\.server\\.ServedQueries"),
            entry("dev\\.weir\\.gateway\\.client\\.(Login|Trust)", "dev\\.weir\\.gateway\\.auth\\..+"),
            entry(
                    "dev\\.weir\\.gateway\\.client\\.(GatewayClient|Lender)",
                    "dev\\.weir\\.gateway\\.(auth|streams|remote|peers)\\..+"));

    private static String shortName(ModuleDescriptor module) {
        return module.name().substring("dev.weir.".length());
    }

    private static Map<String, String> modulesByPackage() {
        Map<String, String> modules = new HashMap<>();
        Modules.ALL.forEach(module -> {
            Stream.concat(module.packages().stream(), Stream.of(module.name()))
                    .forEach(name -> modules.put(name, shortName(module)));
        });
        return modules;
    }

    /** A package belongs to the module that has it, or else has the package around it. */
    private static String moduleOf(JavaClass type, Map<String, String> modules) {
        String name = type.getPackageName();
        while (!modules.containsKey(name)) {
            name = name.substring(0, name.lastIndexOf('.'));
        }
        return modules.get(name);
    }

    @Test
    void eachModuleUsesOnlyThoseBelowIt() {
        Map<String, String> modules = modulesByPackage();
        Set<String> breaches = new TreeSet<>();
        for (JavaClass type : Modules.CLASSES) {
            String from = moduleOf(type, modules);
            List<String> allowed =
                    List.of((STAND_ALONE.contains(from) ? from : from + " model " + MAY_USE.get(from)).split(" "));
            for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (!from.equals("cli")
                        && target.getName().startsWith("dev.weir.")
                        && !allowed.contains(moduleOf(target, modules))) {
                    breaches.add(type.getName() + " of " + from + " uses " + target.getName());
                }
            }
        }

        assertThat(breaches).isEmpty();
    }

    private static JavaClasses classesOf(Predicate<String> module) {
        Map<String, String> modules = modulesByPackage();
        return Modules.CLASSES.that(
                DescribedPredicate.describe("are in the modules", type -> module.test(moduleOf(type, modules))));
    }

    /** The name of the top-level class, which stands for all that its file holds. */
    private static String fileOf(JavaClass type) {
        return type.getBaseComponentType().getName().replaceFirst("\\$.*", "");
    }

    private static boolean isFactory(Dependency dependency) {
        return FACTORIES.entrySet().stream()
                .anyMatch(factory -> fileOf(dependency.getOriginClass()).matches(factory.getKey())
                        && fileOf(dependency.getTargetClass()).matches(factory.getValue()));
    }

    private static Set<String> reachedFrom(String start, Map<String, Set<String>> uses) {
        Set<String> reached = new TreeSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            uses.getOrDefault(open.pop(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(open::push);
        }
        return reached;
    }

    /** The largest groups in which each reaches all the others. What is in no cycle is in no group. */
    private static Set<Set<String>> cycles(
            Predicate<String> module, Function<JavaClass, String> nodeOf, Predicate<Dependency> counts) {
        Map<String, Set<String>> uses = new HashMap<>();
        for (JavaClass type : classesOf(module)) {
            Set<String> used = uses.computeIfAbsent(nodeOf.apply(type), node -> new TreeSet<>());
            type.getDirectDependenciesFromSelf().stream()
                    .filter(counts)
                    .forEach(dependency -> used.add(nodeOf.apply(dependency.getTargetClass())));
        }
        Map<String, Set<String>> reach = new HashMap<>();
        uses.keySet().forEach(node -> reach.put(node, reachedFrom(node, uses)));
        Set<Set<String>> cycles = new HashSet<>();
        reach.forEach((node, reached) -> cycles.add(reached.stream()
                .filter(other -> reach.getOrDefault(other, Set.of()).contains(node))
                .collect(Collectors.toCollection(TreeSet::new))));
        cycles.removeIf(cycle -> cycle.size() < 2);
        return cycles;
    }

    @Test
    void packagesDependOneWayApartFromTheFactoriesOfTheApi() {
        assertThat(cycles(
                        module -> EMBEDDED.contains(module) || PLATFORM.contains(module),
                        JavaClass::getPackageName,
                        dependency -> !isFactory(dependency)))
                .isEmpty();
    }

    @Test
    void noCycleInTheEngineHasMoreThanEightClasses() {
        assertThat(cycles(EMBEDDED::contains, ArchitectureTest::fileOf, dependency -> true))
                .filteredOn(cycle -> cycle.size() > MOST_CLASSES_IN_A_CYCLE)
                .isEmpty();
    }

    @Test
    void noInternalPackageHasMoreThanTwentyFiveFiles() {
        Map<String, Long> files = classesOf(SIZED::contains).stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getPackageName, HashMap::new, Collectors.counting()));
        Modules.ALL.forEach(module -> files.keySet().removeAll(Modules.exports(module)));

        assertThat(files.entrySet())
                .isNotEmpty()
                .filteredOn(count -> count.getValue() > MOST_FILES_IN_A_PACKAGE)
                .isEmpty();
    }

    @Test
    void theEngineBringsNoServerScriptEngineKafkaOrCommandLine() {
        Map<String, String> modules = modulesByPackage();

        noClasses()
                .that(DescribedPredicate.describe(
                        "are embedded", (JavaClass type) -> EMBEDDED.contains(moduleOf(type, modules))))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..",
                        "io.vertx..",
                        "io.netty..",
                        "org.graalvm..",
                        "picocli..",
                        "com.google.crypto..")
                .check(Modules.CLASSES);
    }

    @Test
    void theCoreTheSchedulerAndThePlannerHaveNoThreadOrLock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "a thread other than the caller's",
                        access -> access.getTargetOwner().isEquivalentTo(Thread.class)
                                && !access.getName().equals("currentThread")))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.util\\.Timer|java\\.util\\.concurrent\\.(locks\\..*|.*(Executor|Future|Queue|Latch|Semaphore).*)")
                .check(Modules.CLASSES);
    }

    @Test
    void theyDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessClassesThat()
                .haveNameMatching(
                        "java\\.net\\..*|java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*|java\\.io\\.(File.*|RandomAccessFile|PrintStream)|javax?\\.sql\\..*|dev\\.weir\\.store\\..*Store|dev\\.weir\\.host\\..*")
                .check(Modules.CLASSES);
    }

    @Test
    void theyAskNoClockAndThrowNoUnseededDice() {
        String impure =
                "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(.*|java\\.time\\..*\\.now\\(.*|java\\.time\\.Clock\\.(millis|instant)\\(.*"
                        + "|java\\.lang\\.Math\\.random\\(.*|java\\.util\\.UUID\\.randomUUID\\(.*|java\\.util\\.\\w*Random\\.<init>\\(\\)|.*ThreadLocalRandom.*";

        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "a clock or dice",
                        access -> access.getTarget().getFullName().matches(impure)))
                .check(Modules.CLASSES);
    }
}
