package dev.weir.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a history in shorthand. Events get the seq 1, 2, 3 and so on, and JSON may use single quotes. In the usual
 * composition each of the units a, b, c and d holds the program of its name, and a triggers b and c, which trigger d.
 */
final class Script {
    private final StringBuilder text = new StringBuilder();
    private int seq;

    static Script diamond(String order, String... fields) {
        return new Script().composition(order, fields);
    }

    Script composition(String order, String... fields) {
        String units = Stream.of("a", "b", "c", "d")
                .map(name -> "{'name':'%s','order':'%s','programs':['%s']}".formatted(name, order, name))
                .collect(Collectors.joining(","));
        return line("{'event':'composition','format':1,'units':[" + units
                + "],'triggers':{'a':['b','c'],'b':['d'],'c':['d']}" + more(fields) + "}");
    }

    Script line(String json) {
        text.append(json.replace('\'', '"')).append('\n');
        return this;
    }

    Script event(String kind, String id, String... fields) {
        return line("{'event':'" + kind + "','seq':" + ++seq + ",'id':'" + id + "'" + more(fields) + "}");
    }

    /** Admits a batch of stream s that triggers the programs in a list such as "b c". */
    Script admit(String id, String programs, String... fields) {
        return event("admit", id, "'stream':'s','triggers':" + names(programs) + more(fields));
    }

    /** Commits a unit with the program of its name. "a b c" is unit a, triggering b and c. */
    Script commit(String id, String run, String... fields) {
        return event(
                "commit",
                id,
                "'unit':'" + words(run).get(0) + "','transactions':[" + transaction(run) + "]" + more(fields));
    }

    Script commitAll(String id, String unit, String... runs) {
        String transactions = Stream.of(runs).map(Script::transaction).collect(Collectors.joining(","));
        return event("commit", id, "'unit':'" + unit + "','transactions':[" + transactions + "]");
    }

    Script fail(String id, String unit) {
        return event("fail", id, "'unit':'" + unit + "'");
    }

    Script shed(String id, String unit) {
        return event("shed", id, "'unit':'" + unit + "'");
    }

    Script rollback(String id) {
        return event("rollback", id, "'cause':'request'");
    }

    Script compensate(String id, String unit, String... fields) {
        return event("compensate", id, "'unit':'" + unit + "'" + more(fields));
    }

    Script end(String id, String outcome) {
        return event("end", id, "'outcome':'" + outcome + "'");
    }

    /** Reads of table t, such as "x@3 y@0". The key * is a scan. */
    static String reads(String reads) {
        return words(reads).stream()
                .map(read -> "['t','" + read.replace("@", "',").replace("*'", "*") + "]")
                .collect(Collectors.joining(",", "'reads':[", "]"))
                .replace("'*", "null");
    }

    static String writes(String keys) {
        return words(keys).stream()
                .map(key -> "['t','" + key + "']")
                .collect(Collectors.joining(",", "'writes':[", "]"));
    }

    byte[] bytes() {
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    Verdict check(Checker.Option... options) {
        try {
            return Checker.check(new ByteArrayInputStream(bytes()), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each violation as its rule and witnesses, such as "prefix [1, 2]". */
    List<String> violations(Checker.Option... options) {
        return check(options).violations().stream()
                .map(each -> each.rule() + " " + each.seq())
                .toList();
    }

    void assertCorrect() {
        assertThat(check().violations()).isEmpty();
    }

    void assertBreaks(String... expected) {
        assertThat(violations()).containsExactlyInAnyOrder(expected);
    }

    private static String transaction(String run) {
        List<String> words = words(run);
        return "{'program':'" + words.get(0) + "','triggers':"
                + names(run.substring(words.get(0).length())) + "}";
    }

    private static String names(String list) {
        return words(list).stream().map(name -> "'" + name + "'").collect(Collectors.joining(",", "[", "]"));
    }

    private static List<String> words(String list) {
        return Stream.of(list.split(" ")).filter(word -> !word.isEmpty()).toList();
    }

    private static String more(String... fields) {
        return Stream.of(fields).map(field -> "," + field).collect(Collectors.joining());
    }
}
