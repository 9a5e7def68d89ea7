package dev.weir.codec;

import dev.weir.WeirException;
import org.jspecify.annotations.Nullable;

/** A stored record or sealed interface, inside those around it. */
record ShapeScope(Shape shape, @Nullable ShapeScope outer) {
    /** What an {@code outer(n)} stands for. */
    static ShapeScope resolve(Shape reference, @Nullable ShapeScope scope) {
        int levels = 0;
        for (ShapeScope each = scope; each != null; each = each.outer()) {
            if (reference.part(0).is(Integer.toString(levels++))) {
                return each;
            }
        }
        throw new WeirException("A stored shape is damaged: " + reference + " refers to nothing.");
    }
}
