package dev.weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.topology.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaScriptTest {
    private static final Map<String, Object> IMPATIENT = Map.of("timeLimit", "250ms");

    @Test
    void stateOutlivesARestartAndPlainGlobalsDoNot() throws Exception {
        try (Rig rig = Rig.js("""
                k.state = { seen: [], total: 0 };
                const atLoad = k.db_get('n', 1) ?? 'none';
                let plain = 0;
                k.send('hello');
                k.createOperator(async (item) => {
                  await null;
                  k.state.seen.push(item.n);
                  k.state.total += item.n;
                  k.db_store('n', 1, item.n);
                  k.send({ plain: ++plain, atLoad });
                });
                k.onFinish(() => { delete k.state.seen; k.send(k.state); });""")) {
            rig.feed("{\"n\":2}").feed("{\"n\":3}").restart().feed("{\"n\":4}");
            assertThat(rig.shown()).isEqualTo("{\"seen\":[2,3,4],\"total\":9}");
            rig.operator.finish(rig);
            assertThat(rig.sent)
                    .containsExactly(
                            "node {\"value\":\"hello\"}",
                            "node {\"plain\":1,\"atLoad\":\"none\"}",
                            "node {\"plain\":2,\"atLoad\":\"none\"}",
                            "node {\"plain\":1,\"atLoad\":3}",
                            "node {\"total\":9}");
        }
    }

    @Test
    void aFailedCallbackLeavesNothingToTheNext() throws Exception {
        try (Rig rig = Rig.js("""
                k.createOperator((item) => {
                  k.state.n = (k.state.n ?? 0) + 1;
                  Promise.resolve().then(() => k.send(item));
                  if (item.bad) throw new Error('bad');
                  if (item.rejected) { Promise.reject(new Error('one')); Promise.reject(new Error('two')); }
                });""")) {
            assertThatThrownBy(() -> rig.feed("{\"bad\":1}")).hasMessageContainingAll("line 4, column", "Error: bad.");
            assertThatThrownBy(() -> rig.feed("{\"rejected\":1}")).hasMessageContaining("one");
            assertThat(rig.feed("{}").sent).containsExactly("node {}");
            assertThat(rig.shown()).isEqualTo("{\"n\":1}");
        }
    }

    @Test
    void aSeriesKeepsItsLastValuesForEachId() throws Exception {
        String code = "k.createOperator(r => { k.db_store('c', r); k.send(avg(k.db_get('c', r.id, 1000))); });";
        try (Rig rig = new Rig("javascript", code, Map.of("keep", 2))) {
            rig.feed("{\"id\":1,\"t\":10}").feed("{\"id\":2,\"t\":99}");
            rig.feed("{\"id\":1,\"t\":20}").feed("{\"id\":1,\"t\":40}");
            assertThat(rig.sent)
                    .containsExactly(
                            "node {\"value\":10}", "node {\"value\":99}", "node {\"value\":15}", "node {\"value\":30}");
        }
    }

    @Test
    void timersFindTheirFunctionsAfterARestart() throws Exception {
        try (Rig rig = Rig.js("""
                const beat = setInterval((word) => k.send(word), 500, 'beat');
                function remind(id) { console.warn('open', { id }); clearInterval(beat); }
                k.createOperator((item) => setTimeout(remind, 90, item.id));""")) {
            rig.feed("{\"id\":8}").restart();
            assertThat(rig.timers).isEqualTo(Map.of("1", "every 500", "2", "after 90"));
            rig.operator.timer(rig, "1");
            rig.operator.timer(rig, "2");
            assertThat(rig.sent)
                    .containsExactly(
                            "node {\"value\":\"beat\"}",
                            "log {\"level\":\"warn\",\"message\":\"open {\\\"id\\\":8}\"}");
            assertThat(rig.timers).doesNotContainKey("1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '~', textBlock = """
            let = = 1 ==> SyntaxError
            k.sned(1) ==> Did you mean "send"?
            Maht.abs(1) ==> ReferenceError: Maht is not defined. Did you mean "Math"?
            require('fs') ==> There is no module "fs"
            setTimeout(() => 1, 5) ==> needs a function declared at the top level
            k['sta' + 'te'].n = 1 ==> A stateless script has no state
            k.send('x'.repeat(1e6)) ==> at most 1,000,000 characters
            let v = 1; for (let i = 0; i < 99; i++) v = [v]; k.send(v) ==> nests more than 64 deep
            """)
    void aMistakeIsToldWithItsPlace(String statement, String message) {
        assertThatThrownBy(() -> Rig.js("k.createOperator(() => {\n" + statement + "\n})")
                        .feed("{}"))
                .hasMessageContainingAll("line 2, column ", message);
    }

    @Test
    void stateRefusesWhatJsonWouldLose() {
        assertThatThrownBy(() -> Rig.js("k.createOperator(() => k.state.n++)").feed("{}"))
                .hasMessageContaining("k.state.n holds NaN");
        assertThatThrownBy(() -> Rig.js("k.state.seen = { ids: new Set([1]) }"))
                .hasMessageContaining("k.state.seen holds a Set");
    }

    @Test
    void endlessRecursionIsAFault() {
        assertThatThrownBy(() -> Rig.js("function f() { k.now(); f(); } k.createOperator(f)")
                        .feed("{}"))
                .isInstanceOf(ScriptFault.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for (;;) try { for (;;); } finally { continue; }",
                "/^(a+)+\\1b$/.test('a'.repeat(60) + '!b')",
                "(function again() { Promise.resolve().then(again); })()",
                "for (;;) k.now();",
                "k.state.n = { toJSON() { for (;;); } }",
                "throw { get message() { for (;;); }, toString() { for (;;); } }; // or fails at once"
            })
    void theWatchdogStopsACallbackAndTheNextItemRuns(String endless) throws Exception {
        String code = "k.createOperator((item) => { k.send(item); if (item.bad) {\n" + endless + "\n} });";
        try (Rig rig = new Rig("javascript", code, IMPATIENT)) {
            assertThatThrownBy(() -> rig.feed("{\"bad\":1}"))
                    .isInstanceOf(ScriptFault.class)
                    .hasMessageContaining(endless.startsWith("throw") ? "line 2" : "time limit of 250 ms");
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            assertThat(rig.feed("{}").sent).containsExactly("node {}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Array.prototype.lastIndexOf.call({ length: 2 ** 53 }, 1)", "7n ** 300000000n"})
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aBuiltInOperationThatNeverEndsDoesNotHoldTheCaller(String endless) throws Exception {
        String code = "k.createOperator((item) => { k.state.n = item.n; if (item.n == 2) " + endless + "; });";
        try (Rig rig = new Rig("javascript", code, IMPATIENT);
                Rig other = Rig.js("k.createOperator((item) => k.send(item))")) {
            assertThatThrownBy(() -> rig.feed("{\"n\":1}").feed("{\"n\":2}")).hasMessageContaining("time limit");
            assertThat(rig.shown()).isEqualTo("{\"n\":1}");
            assertThat(other.feed("{}").sent).containsExactly("node {}");
            if (Runtime.version().feature() < 20) {
                assertThat(rig.feed("{\"n\":3}").shown()).isEqualTo("{\"n\":3}");
            } else {
                assertThatThrownBy(() -> rig.feed("{\"n\":3}")).hasMessageContaining("cannot be stopped");
            }
        }
    }

    @Test
    void theWatchdogRefusesAScriptThatNeverLoads() {
        assertThatThrownBy(() -> new Rig("javascript", "\nwhile (true);", IMPATIENT))
                .hasMessageContainingAll("$.code: line 2", "time limit");
    }

    @Test
    void aScriptReachesNothingOutsideItself(@TempDir Path directory) throws Exception {
        Path module = Files.writeString(directory.resolve("module.mjs"), "export const secret = 1;");
        try (Rig rig = Rig.js("""
                k.createOperator(async ({ file }) => {
                  k.send(['Java', 'java', 'Packages', 'JavaImporter', 'Polyglot', 'Graal', 'load', 'loadWithNewGlobal',
                    'read', 'readbuffer', 'readline', 'quit', 'exit', 'process', 'fetch', 'XMLHttpRequest', 'WebSocket',
                    'Worker', 'Atomics', 'host'].filter((name) => name in globalThis));
                  k.send(await import(file).then(() => 'read', () => 'denied'));
                  try { k.send('x'.repeat(1e6)); } catch (thrown) { k.send(typeof thrown.getClass); }
                });""")) {
            assertThat(rig.feed(Json.write(Map.of("file", module.toString()))).sent)
                    .containsExactly(
                            "node {\"value\":[]}", "node {\"value\":\"denied\"}", "node {\"value\":\"undefined\"}");
        }
    }
}
