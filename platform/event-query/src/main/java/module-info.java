/** Continuous queries on boolean signals, and the catalog of the things that report them. */
module dev.weir.query {
    requires static transitive org.jspecify;
    requires transitive dev.weir.engine;
    requires transitive dev.weir.topology;
    requires dev.weir.csv;
    requires java.xml;
    requires org.antlr.antlr4.runtime;
    requires org.apache.commons.text;

    exports dev.weir.query;
    exports dev.weir.query.server to
            dev.weir.gateway;

    provides dev.weir.topology.OperatorType with
            dev.weir.query.QueryNode.Type;

    opens dev.weir.query to
            dev.weir.storage;
}
