package dev.weir.codec;

import dev.weir.WeirException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plans how to read bytes of an earlier shape as values of today's form, matching fields, constants and cases by name.
 * All that cannot be read is refused while planning, before any row is touched.
 */
final class Evolution {
    interface Reader {
        @Nullable
        Object read(ByteSource source);
    }

    /** A stored record or sealed interface, inside those around it. */
    private record Scope(Shape shape, @Nullable Scope outer) {}

    /** Readers finished or under way, so that planning a recursive type comes to an end. */
    private final IdentityHashMap<Shape, IdentityHashMap<Form, Reader>> planned = new IdentityHashMap<>();

    private Evolution() {}

    static Reader reader(Shape stored, Form form, String path) {
        return new Evolution().plan(stored, null, form, path);
    }

    private Reader plan(Shape stored, @Nullable Scope scope, Form form, String path) {
        if (stored.is("outer")) {
            Scope target = outer(stored, scope);
            return plan(target.shape(), target.outer(), form, path);
        }
        if (form instanceof OuterForm outer) {
            return plan(stored, scope, outer.target(), path);
        }
        Reader known = planned.computeIfAbsent(stored, unused -> new IdentityHashMap<>())
                .get(form);
        if (known != null) {
            return known;
        }
        Shape current = form.shape();
        if (!stored.is(current.kind())) {
            throw refusal(path, "it was stored as " + nameOf(stored) + " and is now " + nameOf(current));
        }
        if (form instanceof RecordForm record) {
            return record(new Scope(stored, scope), record, path);
        }
        if (form instanceof SealedForm sealed) {
            return sealed(new Scope(stored, scope), sealed, path);
        }
        if (form instanceof EnumForm constants) {
            return constants(stored, constants, path);
        }
        return container(stored, scope, form, path);
    }

    private Reader container(Shape stored, @Nullable Scope scope, Form form, String path) {
        if (form instanceof MaybeForm maybe) {
            Reader present = plan(stored.part(0), scope, maybe.present(), path);
            return source -> source.readByte() == 0 ? null : present.read(source);
        }
        if (form instanceof OptionalForm optional) {
            Reader present = plan(stored.part(0), scope, optional.present(), path);
            return source -> source.readByte() == 0 ? Optional.empty() : Optional.ofNullable(present.read(source));
        }
        if (form instanceof CollectionForm collection) {
            Reader element = plan(stored.part(0), scope, collection.element(), path + "[]");
            return source -> {
                int size = source.readCount();
                Collection<Object> elements = collection.empty(size);
                for (int i = 0; i < size; i++) {
                    elements.add(element.read(source));
                }
                return elements;
            };
        }
        if (form instanceof MapForm map) {
            Reader key = plan(stored.part(0), scope, map.keys(), path + "[key]");
            Reader value = plan(stored.part(1), scope, map.values(), path + "[value]");
            return source -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int left = source.readCount(); left > 0; left--) {
                    entries.put(key.read(source), value.read(source));
                }
                return entries;
            };
        }
        return form::read;
    }

    private Reader record(Scope scope, RecordForm form, String path) {
        record Step(int field, Reader reader) {}
        List<Step> steps = new ArrayList<>();
        Reader reader = remember(scope.shape(), form, source -> {
            @Nullable Object[] values = new Object[steps.size()];
            for (Step step : steps) {
                values[step.field()] = step.reader().read(source);
            }
            return form.construct(values);
        });
        List<String> names = form.fields.stream().map(RecordForm.Field::name).toList();
        for (Shape stored : scope.shape().parts()) {
            String place = path + "." + stored.label();
            int field = positionOf(stored.label(), names, place, "field");
            steps.add(new Step(field, plan(stored, scope, form.fields.get(field).form(), place)));
        }
        List<String> storedNames =
                scope.shape().parts().stream().map(Shape::label).toList();
        for (int field = 0; field < names.size(); field++) {
            if (!storedNames.contains(names.get(field))) {
                steps.add(new Step(field, added(form.fields.get(field).form(), path + "." + names.get(field))));
            }
        }
        return reader;
    }

    /** What a field reads as in values stored before it existed. */
    private static Reader added(Form form, String path) {
        if (!(form instanceof MaybeForm maybe)) {
            throw new WeirException("Cannot read the stored " + path + ": it is a new " + nameOf(form.shape())
                    + " field, for which older values have nothing. Use its boxed type, which reads as null.");
        }
        if (maybe.present() instanceof CollectionForm collection) {
            return source -> collection.empty(0);
        }
        if (maybe.present() instanceof MapForm) {
            return source -> new LinkedHashMap<>();
        }
        return maybe.present() instanceof OptionalForm ? source -> Optional.empty() : source -> null;
    }

    private Reader sealed(Scope scope, SealedForm form, String path) {
        List<Reader> cases = new ArrayList<>();
        Reader reader = remember(
                scope.shape(),
                form,
                source -> cases.get(source.readChoice(cases.size())).read(source));
        List<String> names = form.cases().stream().map(SealedForm.Case::name).toList();
        for (Shape stored : scope.shape().parts()) {
            String place = path + "." + stored.label();
            SealedForm.Case match = form.cases().get(positionOf(stored.label(), names, place, "case"));
            cases.add(plan(stored, scope, match.form(), place));
        }
        return reader;
    }

    private static Reader constants(Shape stored, EnumForm form, String path) {
        List<String> names = form.constants().stream().map(EnumForm::name).toList();
        List<Object> constants = stored.parts().stream()
                .map(each -> form.constants().get(positionOf(each.kind(), names, path + "." + each.kind(), "constant")))
                .toList();
        return source -> constants.get(source.readChoice(constants.size()));
    }

    /** Where a stored name is among today's. */
    private static int positionOf(String stored, List<String> names, String path, String what) {
        int position = names.indexOf(stored);
        if (position < 0) {
            throw refusal(path, "that " + what + " has been dropped or renamed");
        }
        return position;
    }

    private Reader remember(Shape stored, Form form, Reader reader) {
        planned.computeIfAbsent(stored, unused -> new IdentityHashMap<>()).put(form, reader);
        return reader;
    }

    private static Scope outer(Shape reference, @Nullable Scope scope) {
        int levels = 0;
        for (Scope each = scope; each != null; each = each.outer()) {
            if (reference.part(0).is(Integer.toString(levels++))) {
                return each;
            }
        }
        throw new WeirException("A stored shape is damaged: " + reference + " refers to nothing.");
    }

    private static String nameOf(Shape shape) {
        return shape.is("maybe") ? "nullable " + shape.part(0).kind() : shape.kind();
    }

    private static WeirException refusal(String path, String why) {
        return new WeirException("Cannot read the stored " + path + ": " + why + ". Put it back as it was.");
    }
}
