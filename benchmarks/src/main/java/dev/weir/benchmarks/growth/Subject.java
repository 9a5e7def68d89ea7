package dev.weir.benchmarks.growth;

/** Something that grows, on a store of its own that is up and empty. */
interface Subject extends AutoCloseable {
    /** Brings it to its size. */
    void fill();

    /** The nanoseconds that one piece of work takes at that size. */
    double nanosEach();

    /** What it holds and has done. */
    String result();

    @Override
    void close();
}
