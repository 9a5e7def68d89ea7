/** Operators written in DiSPL or JavaScript. Topologies find them as services, so nothing is exported. */
module dev.weir.scripts {
    requires static org.jspecify;
    requires dev.weir.topology;
    requires java.management;
    requires org.antlr.antlr4.runtime;
    requires org.apache.commons.codec;
    requires org.apache.commons.text;
    requires org.graalvm.polyglot;

    provides dev.weir.topology.OperatorType with
            dev.weir.scripts.displ.Displ,
            dev.weir.scripts.js.JavaScript;
}
