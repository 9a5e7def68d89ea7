/** A test engine on virtual time, arbitraries, and the seeded simulation. */
module dev.weir.testkit {
    requires transitive dev.weir.engine;
    requires dev.weir.checker;
    requires dev.weir.storage;

    exports dev.weir.testkit;
}
