/** Codecs, tables and stores. None of it is public API. */
module dev.weir.storage {
    requires transitive dev.weir.model;
    // The jar has its own copy.
    requires static com.h2database.mvstore;
    requires java.sql;
    requires narayana.jta;
    // Narayana is an automatic module, and cannot ask for what it needs.
    requires org.jboss.logging;

    uses dev.weir.disk.FileProvider;

    provides dev.weir.spec.StorageRules with
            dev.weir.rules.TypeRules;

    exports dev.weir.codec to
            dev.weir.engine,
            dev.weir.testkit,
            dev.weir.cluster;
    exports dev.weir.codec.columns to
            dev.weir.engine;
    exports dev.weir.codec.shape to
            dev.weir.engine;
    exports dev.weir.table to
            dev.weir.engine,
            dev.weir.testkit;
    exports dev.weir.disk to
            dev.weir.rocksdb,
            dev.weir.engine,
            dev.weir.testkit,
            dev.weir.simulator,
            dev.weir.cluster;
    exports dev.weir.backup to
            dev.weir.engine,
            dev.weir.testkit;
    exports dev.weir.fields to
            dev.weir.engine;
    exports dev.weir.xa to
            dev.weir.engine;
    exports dev.weir.store to
            dev.weir.simulator,
            dev.weir.engine,
            dev.weir.testkit,
            dev.weir.cluster;
    exports dev.weir.store.derby to
            dev.weir.storesql,
            dev.weir.engine;
    exports dev.weir.store.files to
            dev.weir.engine;
    exports dev.weir.store.postgres to
            dev.weir.engine;
}
