/** Answering police, fire and the public under overload, on the public API. */
module dev.weir.emergency {
    requires static transitive org.jspecify;
    requires transitive dev.weir.engine;
    requires HdrHistogram;
    requires java.management;

    exports dev.weir.emergency;

    opens dev.weir.emergency;
}
