/** Reads delimited files as people really save them. */
module dev.weir.csv {
    requires static transitive org.jspecify;
    requires de.siegmar.fastcsv;

    exports dev.weir.csv;
}
