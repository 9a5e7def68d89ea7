/** Continuous queries on boolean signals, and the catalog of the things that report them. */
module dev.weir.query {
    requires static transitive org.jspecify;
    requires transitive dev.weir.engine;
    requires dev.weir.csv;
    requires java.xml;
    requires org.antlr.antlr4.runtime;
    requires org.apache.commons.text;

    exports dev.weir.query;

    opens dev.weir.query to
            dev.weir.storage;
}
