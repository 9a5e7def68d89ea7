package dev.weir.scripts.displ;

import static dev.weir.scripts.Names.quoted;
import static dev.weir.scripts.Names.suggestion;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns forms into closures. Every name and every count of arguments is settled here, before anything runs. */
final class Compiler {
    private final Scopes scopes = new Scopes();
    private final Map<String, Special> specials = new LinkedHashMap<>();
    private final Set<String> reads = new LinkedHashSet<>();
    private boolean readsAny;

    /** A form that decides for itself what is evaluated. */
    @FunctionalInterface
    interface Special {
        Code compile(Call call);
    }

    private Compiler() {
        new Assignments(this, scopes).addTo(specials);
        new Branches(this).addTo(specials);
        new Loops(this, scopes).addTo(specials);
    }

    static Script compile(Form.Sections sections) {
        return new Compiler().script(sections);
    }

    private Script script(Form.Sections sections) {
        Code init = sequence(sections.init());
        Code work = block(sections.work());
        Code finish = block(sections.finish());
        boolean isStateless = sections.init().isEmpty() && sections.finish().isEmpty();
        return new Script(
                init,
                work,
                finish,
                scopes.globals(),
                scopes.slots(),
                readsAny ? List.of() : List.copyOf(reads),
                isStateless);
    }

    Code compile(Form form) {
        if (form instanceof Form.Literal literal) {
            Object value = literal.value();
            return run -> value;
        }
        if (form instanceof Form.Name name) {
            Variable variable = scopes.find(name);
            return run -> run.get(variable);
        }
        List<Form> forms = ((Form.Group) form).forms();
        if (forms.isEmpty() || forms.get(0) instanceof Form.Group) {
            return block(forms);
        }
        if (forms.get(0) instanceof Form.Name head) {
            return call(new Call(form.place(), head.text(), forms.subList(1, forms.size())));
        }
        throw forms.get(0).place().fault("a form begins with a name, as (+ 1 2) and (list 1 2) do.");
    }

    /** Forms in a scope of their own. Its value is the last one's. */
    Code block(List<Form> forms) {
        return scopes.inner(() -> sequence(forms));
    }

    private Code sequence(List<Form> forms) {
        Code[] codes = forms.stream().map(this::compile).toArray(Code[]::new);
        if (codes.length <= 1) {
            return codes.length == 0 ? Code.NOTHING : codes[0];
        }
        return run -> {
            Object last = null;
            for (Code code : codes) {
                last = code.eval(run);
            }
            return last;
        };
    }

    private Code call(Call call) {
        Special special = specials.get(call.name());
        if (special != null) {
            return special.compile(call);
        }
        Builtin builtin = Library.find(call.name());
        if (builtin == null) {
            List<String> known = new ArrayList<>(specials.keySet());
            known.addAll(Library.names());
            throw call.place()
                    .fault("there is no function " + quoted(call.name()) + "." + suggestion(call.name(), known));
        }
        call.require(builtin.least(), builtin.most(), builtin.usage());
        if (Streams.READERS.contains(call.name())) {
            noteRead(call);
        }
        return builtin.bind(call, arguments(call, Containers.PEEKERS.contains(call.name())));
    }

    private Code[] arguments(Call call, boolean peeks) {
        Code[] codes = call.arguments().stream().map(this::compile).toArray(Code[]::new);
        if (peeks && call.argument(0) instanceof Form.Name name && !assigns(call.from(1))) {
            Variable variable = scopes.find(name);
            codes[0] = run -> run.peek(variable);
        }
        return codes;
    }

    /** Whether evaluating these could change a container that has been peeked at. */
    private static boolean assigns(List<Form> forms) {
        return forms.stream()
                .anyMatch(form -> form instanceof Form.Group group
                        ? assigns(group.forms())
                        : Assignments.IN_PLACE.stream().anyMatch(form::isWord));
    }

    private void noteRead(Call call) {
        if (call.size() == 1 && call.argument(0) instanceof Form.Literal name && name.value() instanceof String input) {
            reads.add(input);
        } else {
            readsAny = true;
        }
    }
}
