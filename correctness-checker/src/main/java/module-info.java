/** Reads and judges execution histories. It shares no code with the engine that it judges. */
module dev.weir.checker {
    requires transitive org.jspecify;
    requires com.fasterxml.jackson.core;

    exports dev.weir.checker;
}
