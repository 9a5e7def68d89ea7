/** Weir beside its peers. */
module dev.weir.benchmarks {
    requires static org.jspecify;
    requires dev.weir.leaderboard;
    requires info.picocli;

    opens dev.weir.benchmarks to
            info.picocli;
}
