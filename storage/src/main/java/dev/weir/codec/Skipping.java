package dev.weir.codec;

import dev.weir.WeirException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes over a stored value that today's type has no place for. */
final class Skipping {
    private Skipping() {}

    static void skip(Shape shape, @Nullable ShapeScope scope, ByteSource source) {
        switch (shape.kind()) {
            case "outer" -> {
                ShapeScope target = ShapeScope.resolve(shape, scope);
                skip(target.shape(), target.outer(), source);
            }
            case "maybe", "optional" -> {
                if (source.readByte() != 0) {
                    skip(shape.part(0), scope, source);
                }
            }
            case "list", "set", "map" -> {
                for (int left = source.readCount(); left > 0; left--) {
                    shape.parts().forEach(part -> skip(part, scope, source));
                }
            }
            case "record" -> shape.parts().forEach(part -> skip(part, new ShapeScope(shape, scope), source));
            case "sealed" ->
                skip(shape.part(source.readChoice(shape.parts().size())), new ShapeScope(shape, scope), source);
            case "enum" -> source.readChoice(shape.parts().size());
            default -> leaf(shape).read(source);
        }
    }

    private static Form leaf(Shape shape) {
        return Stream.<Form>concat(Stream.of(BasicForm.values()), Stream.of(ValueForm.values()))
                .filter(form -> shape.is(form.shape().kind()))
                .findFirst()
                .orElseThrow(() -> new WeirException("A stored shape is damaged: there is no kind " + shape + "."));
    }
}
