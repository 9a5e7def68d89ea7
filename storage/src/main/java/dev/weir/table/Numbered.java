package dev.weir.table;

import dev.weir.table.undo.LongStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives objects positive numbers, by which a slot can refer to them. A number that is given up is used again. */
final class Numbered<T> {
    private final List<@Nullable T> objects = new ArrayList<>();
    private final LongStack free = new LongStack();

    int add(T object) {
        if (free.size() == 0) {
            objects.add(object);
            return objects.size();
        }
        int number = (int) free.pop();
        objects.set(number - 1, object);
        return number;
    }

    T get(long number) {
        return Objects.requireNonNull(objects.get((int) number - 1));
    }

    void remove(int number) {
        objects.set(number - 1, null);
        free.push(number);
    }

    long heapBytes() {
        return (long) objects.size() * Integer.BYTES + free.heapBytes();
    }
}
