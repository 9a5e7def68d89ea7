/** What users of Weir declare and call. */
module dev.weir.model {
    requires static transitive org.jspecify;

    exports dev.weir;
}
