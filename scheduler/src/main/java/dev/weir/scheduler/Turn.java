package dev.weir.scheduler;

import org.jspecify.annotations.Nullable;

/** A composite's position in one lane. */
final class Turn {
    final Lane lane;
    final Place place;

    @Nullable
    Turn earlier;

    @Nullable
    Turn later;

    Turn(Lane lane, Place place) {
        this.lane = lane;
        this.place = place;
    }
}
