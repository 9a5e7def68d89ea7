package dev.weir.checker;

/** Takes pairs of numbers, such as the two ends of each edge of a graph. */
@FunctionalInterface
interface Pairs {
    void add(int first, int second);
}
