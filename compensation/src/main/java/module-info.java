/** Plans rollbacks and cascades. None of it is public API. */
module dev.weir.compensation {
    requires transitive dev.weir.model;

    exports dev.weir.compensation to
            dev.weir.engine;
}
