package dev.weir.scripts.displ;

import dev.weir.scripts.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script as it is written. */
sealed interface Form {
    Place place();

    /** How many forms it holds, itself included. */
    default int weight() {
        return 1;
    }

    default boolean isWord(String word) {
        return this instanceof Name name && name.text().equals(word);
    }

    record Literal(Place place, @Nullable Object value) implements Form {}

    record Name(Place place, String text) implements Form {}

    /** Forms between brackets. */
    record Group(Place place, List<Form> forms, int weight) implements Form {
        Group(Place place, List<Form> forms) {
            this(place, forms, 1 + forms.stream().mapToInt(Form::weight).sum());
        }
    }

    record Sections(List<Form> init, List<Form> work, List<Form> finish) {}
}
