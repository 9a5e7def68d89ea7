package dev.weir.scripts.displ;

import dev.weir.scripts.Place;

/** A name, resolved to its slot in a {@link Run}. A global is also the row of that name. */
record Variable(String name, int slot, boolean isGlobal, Place place) {}
