package dev.weir;

/** A row that a scan returned. It is a copy: later writes do not change it. */
public record Row<K, V>(K key, V value) {}
