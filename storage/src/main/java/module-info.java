/** Codecs, tables and stores. None of it is public API. */
module dev.weir.storage {
    requires transitive dev.weir.model;
    requires java.sql;

    exports dev.weir.codec to
            dev.weir.engine,
            dev.weir.testkit;
    exports dev.weir.table to
            dev.weir.engine,
            dev.weir.testkit;
    exports dev.weir.store to
            dev.weir.engine,
            dev.weir.testkit;
}
